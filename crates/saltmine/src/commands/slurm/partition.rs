//! Whether the partition that a job will run in has GPUs.

use std::process::Command;

/// `partition` and `options` are the user's. Where there is no Slurm to ask, the scripts are for a
/// cluster that has some.
pub fn has_gpus(partition: Option<&str>, options: &[String]) -> bool {
    let variable = std::env::var("SBATCH_PARTITION").ok();
    let mut sinfo = Command::new("sinfo");
    // That variable would hide the other partitions from sinfo, but means nothing to sbatch.
    sinfo.args(["--all", "--noheader", "--format=%P %G"]).env_remove("SINFO_PARTITION");
    let answer = sinfo.output().ok().filter(|answer| answer.status.success());
    answer.is_none_or(|answer| {
        let names = chosen(partition, options, variable.as_deref());
        lists_gpus(&String::from_utf8_lossy(&answer.stdout), names)
    })
}

/// sbatch takes the last that it is given, and `options` come after `partition`.
fn chosen<'a>(
    partition: Option<&'a str>,
    options: &'a [String],
    variable: Option<&'a str>,
) -> Option<&'a str> {
    let named = |option: &'a String| {
        // A long option may be cut short, but `--par` could be `--parsable` too.
        let is_partition =
            |name: &str| name.starts_with("--part") && "--partition".starts_with(name);
        let long = option.split_once('=').filter(|(name, _)| is_partition(name));
        long.map(|(_, value)| value).or(option.strip_prefix("-p"))
    };
    options.iter().rev().find_map(named).or(partition).or(variable).filter(|name| !name.is_empty())
}

/// Whether sinfo's `listing` has GPUs in one of `names`, which commas part, or else in the default.
fn lists_gpus(listing: &str, names: Option<&str>) -> bool {
    let is_used = |partition: &str| match names {
        Some(names) => names.split(',').any(|name| name == partition.trim_end_matches('*')),
        None => partition.ends_with('*'),
    };
    let mut rows = listing.lines().filter_map(|line| line.split_once(' '));
    rows.any(|(partition, resources)| is_used(partition) && resources.contains("gpu"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_partition_is_the_one_that_sbatch_takes() {
        for (partition, options, variable, expected) in [
            (None, "--qos=low --parsable --prefer=a", None, None),
            (None, "--qos=low", Some(""), None),
            (None, "--qos=low", Some("c"), Some("c")),
            (Some("a"), "--qos=low", Some("c"), Some("a")),
            (None, "--partition=b", Some("c"), Some("b")),
            (None, "--part=b", Some("c"), Some("b")),
            (None, "--partition=a -pb", None, Some("b")),
            (Some("a"), "--partition=b", None, Some("b")),
        ] {
            let options = Vec::from_iter(options.split(' ').map(String::from));
            assert_eq!(chosen(partition, &options, variable), expected, "{options:?}");
        }
    }

    #[test]
    fn only_that_partitions_gpus_count() {
        let listing = "main* (null)\nnogpu (null)\nmixed (null)\nmixed gpu:a100:2\n";
        let names = [None, Some("main"), Some("nogpu"), Some("mixed"), Some("main,mixed")];
        assert_eq!(
            names.map(|names| lists_gpus(listing, names)),
            [false, false, false, true, true]
        );
        assert!(lists_gpus("main (null)\ncards* gpu:2\n", None));
    }
}
