#!/usr/bin/env bash
# Plays a fourney run or gate as a Slurm job array, a shard to a task. It submits the tasks,
# submits lost ones again, merges their games, and cancels what is left of a decided gate.
set -euo pipefail

usage() {
    cat >&2 <<'END'
Usage: slurm.sh SHARDS DIR [SBATCH OPTION]... run|gate [ARGUMENT]...

DIR becomes the merged run, and has to be on a file system that the nodes share. The exit code is
that of `fourney merge`. Stopping the script cancels its tasks, and repeating it resumes them.
SHARDS has to be less than the cluster's MaxArraySize.

  FOURNEY        the fourney to use, on every node [default: the one on the PATH]
  FOURNEY_POLL   seconds between looks at the queue [default: 30]
  FOURNEY_TRIES  tasks in a row that may add no game to a shard [default: 3]
END
    exit 2
}

say() { printf 'slurm.sh: %s\n' "$*" >&2; }
fail() {
    say "$@"
    exit 2
}

[[ $# -ge 3 && $1 =~ ^[1-9][0-9]*$ ]] || usage
shards=$1 dir=$2
shift 2
options=()
while [[ $# -gt 0 && $1 != run && $1 != gate ]]; do
    options+=("$1")
    shift
done
[[ $# -gt 0 ]] || usage
kind=$1
play=() delivery=()
while [[ $# -gt 0 ]]; do
    case $1 in
        --shard | --shard=* | --out | --out=*) fail "leave out $1: SHARDS and DIR set it" ;;
        --json | --junit=*) delivery+=("$1") ;;
        --junit)
            [[ $# -gt 1 ]] || usage
            delivery+=("$1" "$2")
            shift
            ;;
        *) play+=("$1") ;;
    esac
    shift
done

fourney=$(command -v "${FOURNEY:-fourney}") || fail "there is no fourney; install it, or set FOURNEY"
command -v sbatch >/dev/null || fail "there is no sbatch; run this on a node that can submit jobs"
poll=${FOURNEY_POLL:-30} tries=${FOURNEY_TRIES:-3}
[[ $dir == /* ]] || dir=$PWD/$dir
logs=$dir/logs
mkdir -p "$dir/shards" "$logs"
# A gate from git would take new files for a part of its candidate.
echo '*' | tee "$logs/.gitignore" >"$dir/shards/.gitignore"
touch "$logs/jobs"

# These would hide tasks from squeue or scancel, or tell a task the cores of the job that we are in.
unset "${!SQUEUE_@}" "${!SCANCEL_@}" SLURM_CPUS_PER_TASK

# Prints the shard and the job of each of our tasks that is waiting or running. A job is as sbatch
# names it: NUMBER, or NUMBER;CLUSTER.
live_tasks() {
    local cluster queue number shard job
    while read -r cluster; do
        queue=$(squeue ${cluster:+"--clusters=$cluster"} --all --user="$(id -u)" --name=fourney \
            --noheader --array --format='%F %K' </dev/null) || return 1
        while read -r number shard; do
            job=$number${cluster:+;$cluster}
            if grep -qxF "$job" "$logs/jobs"; then echo "$shard $job"; fi
        done <<<"$queue"
    done < <(sed 's/^[0-9]*;*//' "$logs/jobs" | sort -u)
}

cancel() {
    local number cluster
    while IFS=';' read -r number cluster; do
        scancel ${cluster:+"--clusters=$cluster"} --quiet "$number" </dev/null || true
    done < <(live_tasks | cut -d ' ' -f 2 | sort -u)
}

# Submits the shards in the comma-separated list $1. A task that finishes its shard leaves a mark.
submit() {
    local job
    job=$(
        sbatch --parsable --output="${logs//%/%%}/%a.log" --open-mode=append \
            ${options[@]+"${options[@]}"} --job-name=fourney --array="$1" <<END
#!/usr/bin/env bash
unset GITHUB_STEP_SUMMARY
export SLURM_CPUS_PER_TASK=\${SLURM_CPUS_PER_TASK:-\$SLURM_CPUS_ON_NODE}
$(printf '%q ' "$fourney" "${play[@]}") --shard "\$SLURM_ARRAY_TASK_ID/$shards" \\
    --out $(printf %q "$dir")/shards/"\$SLURM_ARRAY_TASK_ID" &&
    touch $(printf %q "$logs")/"\$SLURM_ARRAY_TASK_ID.done"
END
    ) || fail "sbatch refused the tasks. If it is the array that is invalid, use fewer SHARDS than" \
        "the MaxArraySize in 'scontrol show config', which is 1001 by default"
    echo "$job" >>"$logs/jobs"
    say "job ${job%%;*} plays shards $1 of $shards"
}

merge() { "$fourney" merge "$dir"/shards/*/ --out "$dir" "$@"; }

# A merge may fail while the shards are starting; the last merge reports any failure that lasts.
is_decided() {
    local result
    [[ $kind == gate ]] || return
    result=$(GITHUB_STEP_SUMMARY='' merge --json 2>/dev/null) || true
    [[ $result =~ \"verdict\":\ \"(pass|fail|void)\" ]]
}

progress() { wc -c 2>/dev/null <"$dir/shards/$1/games.jsonl" || echo 0; }

if is_decided; then
    fail "the gate in $dir is already decided; choose another DIR for a new test"
fi
rm -f "$logs"/*.done
trap cancel EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

# By shard: its journal's size when it was last submitted, and how often at that size.
sizes=() attempts=()
until is_decided; do
    # The queue comes before the marks, so that a task that ends in between is not taken for lost.
    if live=$(live_tasks); then
        running=() lost=()
        while read -r shard _; do running[${shard:-0}]=1; done <<<"$live"
        for ((shard = 1; shard <= shards; shard++)); do
            [[ -z ${running[shard]:-} && ! -e $logs/$shard.done ]] || continue
            size=$(progress "$shard")
            [[ $size == "${sizes[shard]:-}" ]] || attempts[shard]=0
            sizes[shard]=$size
            if ((++attempts[shard] > tries)); then
                tail -n 5 "$logs/$shard.log" >&2 || true
                fail "shard $shard played no game in $tries tries; see $logs/$shard.log"
            fi
            lost+=("$shard")
        done
        if [[ ${#lost[@]} -gt 0 ]]; then
            submit "$(IFS=, && echo "${lost[*]}")"
        elif [[ -z $live ]]; then
            break
        fi
    fi
    # In the background, so that a signal is heeded at once.
    sleep "$poll" >/dev/null 2>&1 &
    wait $!
done

cancel
merge ${delivery[@]+"${delivery[@]}"}
