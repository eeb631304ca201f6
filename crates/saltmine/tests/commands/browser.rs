//! The report's page, in Chromium.

use crate::scratch::{Scratch, pwdump};

/// Uses the page as a reader would, and writes down what it then shows.
const READER: &str = r#"<body><iframe src="out.html"></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document, seen = [];
  const look = () => seen.push(page.getElementById("shown").textContent + " " + page.querySelector('#rows .name').textContent);
  const press = (text) => { [...page.querySelectorAll("button")].find((own) => own.textContent == text).click(); look(); };
  const set = (id, value, event) => { Object.assign(page.getElementById(id), { value }).dispatchEvent(new Event(event)); look(); };
  look();
  press("Account"); press("Account"); press("Next");
  set("search", "USER9999", "input");
  set("search", "", "input");
  set("status", "weak", "change");
  set("status", "", "change");
  frames[0].dispatchEvent(new Event("beforeprint")); look();
  seen.push(page.querySelectorAll("img").length + " images");
  document.querySelector("pre").textContent = "\n" + seen.join("\n") + "\n";
};
</script>"#;

#[test]
fn a_hundred_thousand_accounts_are_sorted_filtered_and_paged() {
    let line = |i: u128| {
        format!(
            "user{i}:{}:aad3b435b51404eeaad3b435b51404ee:{:032x}:::\n",
            1000 + i,
            i.wrapping_mul(u128::MAX / 3 * 2 - 12_345_678_901)
        )
    };
    let dump =
        String::from_iter((1..100_000).map(line)) + &pwdump("</script><img src=x>", 500, "123456");
    let scratch = Scratch::new().with("dump", dump).with("reader.html", READER);
    assert_eq!(scratch.run("audit dump --guesses 3 --device cpu --report out.html").code, 1);
    let page = scratch.ok(
        "chromium --headless --no-sandbox --disable-gpu --allow-file-access-from-files \
         --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' --dump-dom reader.html",
    );
    let seen = page.split("<pre>").nth(1).unwrap().split("</pre>").next().unwrap();
    let hostile = "&lt;/script&gt;&lt;img src=x&gt;";
    let expected = [
        &format!("1 to 100 of 100,000 {hostile}"),
        &format!("1 to 100 of 100,000 {hostile}"),
        "1 to 100 of 100,000 user99999",
        "101 to 200 of 100,000 user99899",
        "1 to 11 of 11 user99999",
        "1 to 100 of 100,000 user99999",
        &format!("1 to 1 of 1 {hostile}"),
        "1 to 100 of 100,000 user99999",
        "1 to 2,000 of 100,000 user99999",
        "0 images",
    ];
    assert_eq!(Vec::from_iter(seen.trim().lines()), expected);
}
