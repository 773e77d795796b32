use super::Transcript;

#[test]
fn solver() {
    let mut session = Transcript::new();
    session.play(
        "run builtin:greedy builtin:alphabeta --depth 2 --pairs 2",
        "run",
    );
    session.run_all(
        "solve 4453
         solve 4453 --no-columns
         solve 4455667
         show 4455667
         show 4455667 --analyze
         show run 1
         analyze run --export positions.csv
         show run 2
         show run 2 --ply 12
         show 4455667 --line
         show run --lost-by alphabeta
         grade builtin:greedy --depth 2
         grade builtin:random builtin:greedy --depth 2 --misses 2 --min-accuracy 70%
         positions 3 --discs 30..32
         stats 120,14,260,16,150
         stats 0,0,0,0,9 --elo0 0 --elo1 200
         openings all:1",
    );
    session.run_with_input("solve", "# two games\n4453\n-\n48\n");
    session.run_with_input("play builtin:greedy --seed 1 --depth 2", "4\nh\n9\nu\nq\n");
    session.check("solver");
}

#[test]
fn engine_authors() {
    let mut session = Transcript::new();
    session
        .sandbox
        .script("nine", "while read -r _; do echo 9; done");
    session.sandbox.script(
        "chatty",
        "while read -r _; do printf 'thinking\\n4\\n'; done",
    );
    session.run_all(
        "init python bot
         init python bot
         check ./chatty
         grade ./nine",
    );
    session.run_with_input("engine greedy", "4453 budget=100\n4444444\n");
    session.check("engine_authors");
}
