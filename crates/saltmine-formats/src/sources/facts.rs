//! What a file tells of an account besides its password.

/// What an entry stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// A person or a service.
    #[default]
    User,
    /// A computer.
    Machine,
    /// An account's former password.
    History,
    /// A locked file, or some files of an archive.
    Archive,
}

/// The kind of system that an account comes from. Advice follows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum System {
    /// The layout does not tell.
    #[default]
    Unknown,
    /// Linux, or another Unix with a shadow file.
    Unix,
    /// A BSD.
    Bsd,
    /// AIX.
    Aix,
    /// A web server with an htpasswd file.
    Apache,
    /// Dovecot.
    Dovecot,
    /// An LDAP directory.
    Directory,
    /// Windows, or Active Directory.
    Windows,
    /// Samba, with a file of its own.
    Samba,
    /// An application, with a table of users.
    Application,
    /// PostgreSQL.
    PostgreSql,
    /// MySQL or MariaDB.
    MySql,
    /// Oracle's database.
    Oracle,
    /// SQL Server.
    SqlServer,
    /// A router or a switch.
    Router,
    /// GRUB.
    Grub,
}

/// Facts that passwords are made from, and what they open.
#[derive(Clone, Debug, Default)]
pub struct Details {
    /// The full name, then other facts after commas. A domain or a host follows an `@`.
    pub about: Box<[u8]>,
    /// The home folder.
    pub home: Box<[u8]>,
    /// What its system needs beside its name to find it: a directory's DN, or MySQL's host.
    pub address: Option<Box<[u8]>>,
    /// The number of its own group, on Unix.
    pub group: Option<i64>,
    /// In an archive, the files that the password opens. None are known if its headers are encrypted.
    pub opens: Box<[String]>,
    /// Whether it is an archive's, whose other volumes would give the same account.
    pub may_be_volume: bool,
}

impl System {
    /// Whether it is a database whose own users the accounts are.
    pub fn is_database(self) -> bool {
        matches!(self, Self::PostgreSql | Self::MySql | Self::Oracle | Self::SqlServer)
    }

    /// That whose spelling a hash's `text` has, where others write the same scheme.
    pub(super) fn of_text(text: &[u8]) -> Self {
        if text.starts_with(b"SCRAM-SHA-256$") { Self::PostgreSql } else { Self::Unknown }
    }
}

impl Kind {
    /// What Windows and the programs that export from it mean by a name such as `PC$` or `ann_history0`.
    pub fn of_name(name: &[u8]) -> Self {
        let is_number = |byte: &&u8| byte.is_ascii_digit() || **byte == b'_';
        let stem = &name[..name.len() - name.iter().rev().take_while(is_number).count()];
        let is_history =
            [&b"_history"[..], b"_nthistory", b"_lmhistory"].iter().any(|end| stem.ends_with(end));
        match name {
            _ if is_history && stem.len() < name.len() => Self::History,
            [.., b'$'] => Self::Machine,
            _ => Self::User,
        }
    }
}
