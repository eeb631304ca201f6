#!/bin/bash
#SBATCH --job-name=saltmine
#SBATCH --array=1-{{ it.job.description.shards }}
#SBATCH --output=shard-%a.log
#SBATCH --open-mode=append
#SBATCH --requeue
#SBATCH --signal=B:USR1@60
{%- for option in it.needs.iter().chain(it.options.iter()) %}
#SBATCH {{ option }}
{%- endfor %}
umask 077
cd {{ self::quoted(it.job.description.working_folder) }} || exit 2

# Near the time limit, queue again. When pre-empted or cancelled, let the shard save its place.
trap 'scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"; wait; exit 130' USR1
trap 'kill $!; wait; exit 130' TERM

# A shard that was killed goes on where it was. What it prints may hold passwords, so is not logged.
for _ in 1 2 3; do
{%- if let Some(state) = it.resumes_in %}
    {{ self::quoted(it.program) }} resume --shard "$SLURM_ARRAY_TASK_ID/{{ it.job.description.shards }}" \
        --job {{ self::quoted(it.job.folder) }} --state {{ self::quoted(state) }} >/dev/null &
{%- else %}
    {{ self::quoted(it.program) }} {{ self::quoted(it.arguments.command) }} --shard "$SLURM_ARRAY_TASK_ID/{{ it.job.description.shards }}" \
        {{ self::all_quoted(it.arguments.for_shards) }} \
        -- {{ self::all_quoted(it.arguments.files) }} >/dev/null &
{%- endif %}
    wait $!
    status=$?
    case $status in
        0 | 1 | 3) exit 0 ;;
        2 | 130) break ;;
    esac
done
exit "$status"
