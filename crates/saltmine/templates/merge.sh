#!/bin/bash
#SBATCH --job-name=saltmine-merge
#SBATCH --output=merge.log
{%- for option in it.options %}
#SBATCH {{ option }}
{%- endfor %}
#SBATCH --cpus-per-task=1
#SBATCH --time=30
umask 077
cd {{ self::quoted(it.job.description.working_folder) }} || exit 2
job={{ self::quoted(it.job.folder) }}

{{ self::quoted(it.program) }} merge {{ self::all_quoted(it.arguments.for_merge) }} "$job" >"$job/{{ self::RESULT }}"
# Finding a weak password is no failure of the job.
case $? in
    0 | 1 | 3) exit 0 ;;
    *) exit 2 ;;
esac
