use super::Transcript;

const TWO: &str = "builtin:greedy builtin:random --concurrency 1";

#[test]
fn flags() {
    let mut session = Transcript::new();
    session.sandbox.write("plain.py", "");
    session
        .sandbox
        .script("dies", "echo 'no such module' >&2; exit 3");
    session.run_all(&format!(
        "run
         run builtin:greedy
         run builtin:gredy builtin:random
         run 'builtin:alphabeta --deep 3' builtin:random
         run a=builtin:greedy a=builtin:random
         run ./missing builtin:random
         run ./plain.py builtin:random
         run greedy builtin:random
         run kaggle:missing.py builtin:random
         run \"./bot 'open\" builtin:random
         run ./dies builtin:random --depth 1 --concurrency 1 --out dead
         run a.toml b.toml
         run missing.toml
         run {TWO} --games 10
         run {TWO} --pairs 0
         run {TWO} --pairs -1
         run {TWO} --pairs 1 --pairs 2
         run {TWO} builtin:mcts --pairs 50000000
         run {TWO} --schedule swiz
         run {TWO} --seed x
         run {TWO} --time fast
         run {TWO} --movetime 50
         run {TWO} --time 1s --movetime 5ms
         run {TWO} --depth 0
         run {TWO} --shard 3/2
         run {TWO} --anchor gredy
         run {TWO} --openings all:11
         run {TWO} --openings missing.txt
         run {TWO} --max-time 0s
         run {TWO} --junit games.jsonl
         run {TWO} --set nobody.depth=2
         run {TWO} --set greedy.depth
         run {TWO} --set greedy.dept=2
         run {TWO} --set greedy.pairs=2
         run {TWO} --set greedy.env=2
         run {TWO} --set greedy.options.Hash=2
         run {TWO} --set greedy.memory=2
         run {TWO} --set greedy.notation=roman
         run {TWO} --set greedy.protocol=xboard
         run {TWO} --set greedy.python=python3
         run {TWO} --set greedy.files=none*
         gate builtin:greedy
         gate {TWO} --elo0 5 --elo1 5
         gate {TWO} --alpha 0.7
         gate {TWO} --model normal
         gate {TWO} --build make
         gate {TWO} --anchor greedy
         check builtin:greedy --set dept=2
         check ./missing
         resume nowhere
         merge nowhere --out merged
         report nowhere
         report nowhere.csv
         analyze nowhere
         show 48
         show 44 --ply 3
         solve 4444444
         stats 1,2,3
         stats 0,0,0,0,0
         stats 1,2,3,4,5 --elo0 5
         play builtin:greedy --from 4455667
         man gat"
    ));
    session.check("bad_flags");
}

#[test]
fn files() {
    let mut session = Transcript::new();
    let engines =
        "[[engine]]\ncommand = 'builtin:greedy'\n[[engine]]\ncommand = 'builtin:random'\n";
    for text in [
        "pairs = \n",
        "pair = 2\n",
        "pairs = 2\nPairs = 3\n",
        "pairs = [1]\n",
        "command = 'x'\n",
        "elo0 = 2\n",
        "pin = 'maybe'\n",
        "anchor = 'nobody'\n",
        "[gate]\npairs = 2\n",
        "[gate]\ndepth = 2\n",
        "[gate]\nelo = 2\n",
        "[[engine]]\nname = 'x'\n",
        "[[engine]]\ncommand = './missing'\n",
        "[[engine]]\ncommand = 'builtin:mcts'\nseed = 2\n",
        "[[engine]]\ncommand = 'builtin:mcts'\nthread = 2\n",
        "[[engine]]\ncommand = 'builtin:mcts'\nenv = { 'A=B' = 1 }\n",
    ] {
        session
            .sandbox
            .write("bad.toml", format!("{text}{engines}"));
        session.run("run bad.toml");
    }
    for text in ["", "44\n48\n", "4455667\n", "33\n03\n"] {
        session.sandbox.write("book.txt", text);
        session.run("openings book.txt");
    }
    for text in [
        "a,b\n1,2\n",
        "red,yellow\na,b\n",
        "red,yellow,result\n",
        "red,yellow,result\na,b,blue\n",
        "red,yellow,result\na,a,red\n",
        "red,yellow,result\na,b,1\n",
        "red,yellow,result\na,b,red,more\n",
        "red,yellow,result,moves\na,b,yellow,4455667\n",
    ] {
        session.sandbox.write("games.csv", text);
        session.run("report games.csv");
    }
    session.check("bad_files");
}

#[test]
fn folders() {
    let mut session = Transcript::new();
    let run = "run builtin:greedy builtin:random --depth 2";
    session.play(&format!("{run} --pairs 2"), "run");
    session.play(&format!("{run} --pairs 2 --seed 1"), "other");
    session.play(&format!("{run} --pairs 3 --shard 1/2"), "longer");
    session.sandbox.write("foreign/games.csv", "mine");
    session.run_all(&format!(
        "{run} --pairs 2 --out run --seed 1
         {run} --pairs 2 --out run --set greedy.depth=3
         {run} --pairs 2 --out run --shard 1/2
         {run} --pairs 1 --out run
         {run} --out foreign
         resume .
         resume run --pairs 0
         merge run longer --out merged
         merge run --out other
         report run --anchor nobody
         show run
         show run 9"
    ));
    session
        .sandbox
        .write("run/analysis.jsonl", "{\"version\":1}\n");
    session.run("analyze run");
    let journal = session.sandbox.read("other/games.jsonl");
    session
        .sandbox
        .write("other/games.jsonl", format!("oops\n{journal}"));
    session.run_all(
        "resume other
         report other
         report other --format pgn
         merge other --out merged",
    );
    session.sandbox.write("other/run.json", "{");
    session.run("report other");
    session.check("bad_folders");
}
