//! A run never mixes the games of two versions of an engine.

use serde_json::Value;

use crate::support::Sandbox;

const PLAY: &str = r#"exec "$FOURNEY" engine greedy"#;
const FLAGS: &str = "builtin:random --depth 1 --concurrency 1";

/// An interpreter that is named by its path, a script, and the module that plays.
fn bot_with_a_module() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.script(".venv/bin/python", ". ./play.sh");
    sandbox.write("play.sh", PLAY);
    sandbox.write("bot.py", "import search\n");
    sandbox.write("search.py", "DEPTH = 4\n");
    sandbox.write("train.py", "");
    sandbox
}

fn run(sandbox: &Sandbox, flags: &str) -> crate::support::Output {
    sandbox.fourney(&format!("run '.venv/bin/python bot.py' {FLAGS} {flags}"))
}

fn manifest(sandbox: &Sandbox, run: &str) -> Value {
    serde_json::from_str(&sandbox.read(&format!("{run}/run.json"))).unwrap()
}

#[test]
fn an_edited_script_or_module_is_not_resumed() {
    let sandbox = bot_with_a_module();
    run(&sandbox, "--pairs 1 --out r").exits(0);
    for file in ["bot.py", "search.py"] {
        let before = sandbox.read(file);
        sandbox.write(file, format!("{before}DEPTH = 1\n"));
        let cause = format!("the file `{file}` of engine `bot` changed");
        sandbox.fourney("resume r --pairs 2").exits(2).says(&cause);
        std::fs::remove_file(sandbox.path(file)).unwrap();
        sandbox.fourney("resume r --pairs 2").exits(2).says(&cause);
        sandbox.write(file, before);
    }
    sandbox.write("train.py", "EPOCHS = 9\n");
    sandbox.fourney("resume r --pairs 2").exits(0);
}

#[test]
fn an_edit_in_mid_run_stops_it_at_the_next_start() {
    for file in ["bot.py", "search.py", "net.pt"] {
        let sandbox = bot_with_a_module();
        sandbox.write("net.pt", "");
        sandbox.write("play.sh", format!("echo >> {file}; {PLAY}"));
        let engine = "'.venv/bin/python bot.py --weights net.pt' --set bot.restart=true";
        sandbox
            .fourney(&format!("run {engine} {FLAGS} --pairs 1"))
            .exits(2)
            .says(&format!("`{file}` of engine `bot` changed during the run"));
    }
}

#[test]
fn shards_with_other_modules_share_a_run_id_but_are_not_merged() {
    let sandbox = bot_with_a_module();
    run(&sandbox, "--pairs 2 --shard 1/2 --out a").exits(0);
    sandbox.write("search.py", "DEPTH = 1\n");
    run(&sandbox, "--pairs 2 --shard 2/2 --out b").exits(0);
    let [a, b] = ["a", "b"].map(|run| manifest(&sandbox, run));
    assert_eq!(a["run_id"], b["run_id"]);
    sandbox
        .fourney("merge a b --out m")
        .exits(2)
        .says("search.py");
    sandbox
        .fourney("report a b")
        .exits(0)
        .prints("different programs");
}

#[test]
fn a_run_with_no_modules_on_record_resumes_and_records_them() {
    let sandbox = bot_with_a_module();
    run(&sandbox, "--pairs 1 --out r").exits(0);
    let mut stored = manifest(&sandbox, "r");
    let engine = stored["plan"]["engines"][0].as_object_mut().unwrap();
    engine.remove("modules").unwrap();
    sandbox.write("r/run.json", stored.to_string());
    sandbox.fourney("resume r --pairs 2").exits(0);
    sandbox.write("search.py", "");
    sandbox
        .fourney("resume r --pairs 3")
        .exits(2)
        .says("search.py");
}

#[test]
fn a_growing_log_is_no_part_of_the_program() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "bot.sh",
        format!("echo start | tee -a \"$2\" >> \"$3\"; {PLAY}"),
    );
    let play = |arguments: &str, flags: &str| {
        let engine = format!("'it=nice sh bot.sh {arguments}' --set it.restart=true");
        sandbox.fourney(&format!("run {engine} {FLAGS} --pairs 1 {flags}"))
    };
    for log in ["moves.csv", "notes", "bot.log"] {
        sandbox.write(log, "from an earlier run\n");
    }
    play("-v moves.csv notes", "").exits(0);
    play("--log-file notes bot.log", "--out r").exits(0);

    // A stored run may have the hash of a log.
    let mut stored = manifest(&sandbox, "r");
    stored["plan"]["engines"][0]["hashes"]["bot.log"] = "00".into();
    sandbox.write("r/run.json", stored.to_string());
    sandbox.fourney("resume r --pairs 2").exits(0);
}
