//! Real servers in a scratch folder, reached by a socket there.

use crate::scratch::Scratch;

const POSTGRESQL: &str = r#"
chmod 777 .
[ "$(id -u)" = 0 ] && as_user='setpriv --reuid=nobody --regid=nogroup --clear-groups' || as_user=
programs=$(ls -d /usr/lib/postgresql/*/bin | tail -n 1)
$as_user $programs/initdb --no-sync -A trust -U postgres -E UTF8 --locale=C cluster >&2
trap '$as_user $programs/pg_ctl -D cluster -m immediate stop >&2' EXIT
$as_user $programs/pg_ctl -D cluster -l cluster/log -o "-F -h '' -k $PWD" start >&2
sql() { PGCLIENTENCODING=UTF8 $programs/psql -qX -v ON_ERROR_STOP=1 -h "$PWD" -U postgres "$@"; }
"#;

const OPENLDAP: &str = r#"
mkdir directory configuration
cat >slapd.conf <<END
include /etc/ldap/schema/core.schema
include /etc/ldap/schema/cosine.schema
pidfile $PWD/slapd.pid
modulepath /usr/lib/ldap
moduleload back_mdb
moduleload ppolicy
database config
rootdn cn=admin,dc=x
database mdb
suffix dc=x
rootdn cn=admin,dc=x
rootpw secret
directory $PWD/directory
overlay ppolicy
END
url=ldapi://$(echo "$PWD/socket" | sed 's,/,%2F,g')
slapd -f slapd.conf -F configuration -h "$url"
trap 'kill $(cat slapd.pid)' EXIT
ldap() { local verb=$1; shift; "ldap$verb" -x -H "$url" -D cn=admin,dc=x -w secret "$@"; }
printf 'dn: dc=x\nobjectClass: domain\ndc: x\n' | ldap add >&2
"#;

fn beside(scratch: &Scratch, server: &str, script: &str) -> String {
    std::fs::write(scratch.0.path().join("script"), format!("set -eu\n{server}\n{script}"))
        .unwrap();
    scratch.ok("bash script")
}

/// What `script` prints, in which `sql` is psql.
pub fn with_postgresql(scratch: &Scratch, script: &str) -> String {
    beside(scratch, POSTGRESQL, script)
}

/// What `script` prints, in which `ldap add` is ldapadd, and so on, for the suffix `dc=x`.
pub fn with_openldap(scratch: &Scratch, script: &str) -> String {
    beside(scratch, OPENLDAP, script)
}
