// Sorts, filters and pages the table of accounts. Only the rows in view are ever laid out.
"use strict";

/** @typedef {(string | number | null)[]} Row */

const HEADINGS = ["#", "Status", "Account", "Where", "Scheme", "Guesses", "Password", "Why", "Age in days", "Notes", "Fix"];
const CLASSES = ["number", "status", "name", "quiet", "", "number", "code", "", "number", "", "code"];
const STATUS = 1;
const PAGE = 100;
const MOST_PRINTED = 2000;

/** @param {string} id */
const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {Row[]} */
const all = JSON.parse(element("data").textContent ?? "");
const columns = [...HEADINGS.keys()].filter((column) => all.some((row) => row[column]));
const collator = new Intl.Collator("en", { numeric: true });
/** @type {Map<Row, string>} */
const texts = new Map();
const view = { sorted: all, rows: all, first: 0, column: -1, direction: 1 };

/** @param {Row} row */
function textOf(row) {
    const text = texts.get(row) ?? row.join(" ").toLowerCase();
    texts.set(row, text);
    return text;
}

/** @param {Row} row */
function tableRow(row) {
    const line = document.createElement("tr");
    for (const column of columns) {
        const cell = line.insertCell();
        cell.className = column === STATUS ? `status ${row[STATUS]}` : CLASSES[column];
        cell.textContent = row[column] === 0 && HEADINGS[column] === "Guesses" ? "" : (row[column]?.toLocaleString("en") ?? "");
    }
    return line;
}

/** @param {number} first @param {number} most */
function show(first, most = PAGE) {
    const rows = view.rows.slice(first, first + most);
    const [from, to, count] = [first + 1, first + rows.length, view.rows.length].map((number) => number.toLocaleString("en"));
    element("rows").replaceChildren(...rows.map(tableRow));
    element("shown").textContent = rows.length > 0 ? `${from} to ${to} of ${count}` : "No account matches.";
    element("previous").disabled = first === 0;
    element("next").disabled = first + most >= view.rows.length;
}

/** @param {number} first */
function turnTo(first) {
    view.first = first;
    show(first);
}

function filter() {
    const words = element("search").value.toLowerCase().split(" ").filter(Boolean);
    const status = element("status").value;
    view.rows = view.sorted.filter((row) => (!status || row[STATUS] === status) && words.every((word) => textOf(row).includes(word)));
    turnTo(0);
}

/** Empty cells come last, whichever way it goes. @param {number} column @param {HTMLElement} heading */
function sort(column, heading) {
    view.direction = view.column === column ? -view.direction : 1;
    view.column = column;
    /** @type {(a: Row, b: Row) => number} */
    const compare = ({ [column]: a }, { [column]: b }) =>
        a === b ? 0 : typeof a === "string" ? collator.compare(a, String(b)) : Number(a) - Number(b);
    /** @param {Row} row */
    const isEmpty = (row) => row[column] === null || row[column] === "";
    view.sorted = all.filter((row) => !isEmpty(row)).sort((a, b) => view.direction * compare(a, b)).concat(all.filter(isEmpty));
    document.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", view.direction > 0 ? "ascending" : "descending");
    filter();
}

for (const column of columns) {
    const heading = element("headings").appendChild(document.createElement("th"));
    const button = heading.appendChild(document.createElement("button"));
    heading.className = CLASSES[column] === "number" ? "number" : "";
    button.textContent = HEADINGS[column];
    button.addEventListener("click", () => sort(column, heading));
}
element("search").addEventListener("input", filter);
element("status").addEventListener("change", filter);
element("previous").addEventListener("click", () => turnTo(view.first - PAGE));
element("next").addEventListener("click", () => turnTo(view.first + PAGE));
addEventListener("beforeprint", () => show(0, MOST_PRINTED));
addEventListener("afterprint", () => show(view.first));
filter();
