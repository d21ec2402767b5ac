// The notebook's view. The kernel searches (pages.py); this asks it for pages and draws them.
// Whatever the kernel sends goes into the document as text nodes, never as markup.

const ROW_HEIGHT = 26;
const PATIENCE_MS = 1000;
const HEADINGS = ["Name", "Value", "Hex", "Registry", "Release", "Remarks"];
const HINT = "/ search · ↑ ↓ move · y or click copies the name · Esc back";

function element(tag, className, attributes = {}, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className.replace(/\S+/g, "es-$&");
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const clamp = (number, least, most) => Math.max(least, Math.min(number, most));
const breakable = (name) =>
  name.split(/(?<=[_.])|(?<=[a-z])(?=[A-Z])/).flatMap((part) => [part, element("wbr")]);
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** What the view wants to show, and the newest page that the kernel has answered with. */
class Link {
  // Every view of a widget sees every page, so each request says whose it is.
  id = `es-${Math.random().toString(36).slice(2)}`;
  #asked = 0;
  #answered = 0;
  #sent;
  #timer;
  /** Whether the kernel is taking long over the last request. */
  slow = false;

  constructor(model, onChange) {
    this.model = model;
    this.onChange = onChange;
    this.#adopt(model.get("_page"));
    model.on("change:_page", this.#receive);
  }

  close() {
    clearTimeout(this.#timer);
    this.model.off("change:_page", this.#receive);
  }

  /** Whether the page's rows answer what is typed and clicked now. */
  get fresh() {
    const { want, page } = this;
    return (
      !want.edits.length && want.query === page.request.query && want.scope === page.request.scope
    );
  }

  ask(changes) {
    this.want = { ...this.want, ...changes };
    // One request at a time, so that fast typing builds no queue; but never wait for a lost one.
    if (this.#answered === this.#asked || this.slow) this.#send();
    this.onChange();
  }

  #send() {
    this.#sent = this.want;
    this.model.send({ request: this.want, ticket: [this.id, ++this.#asked] });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.slow = true;
      if (this.#sent !== this.want) this.#send();
      this.onChange();
    }, PATIENCE_MS);
  }

  #adopt(page) {
    this.page = page;
    this.want = this.#sent = page.request;
  }

  #receive = () => {
    const page = this.model.get("_page");
    const [asker, serial] = page.ticket ?? [];
    if (asker !== this.id) {
      if (this.#answered < this.#asked) return;
      this.#adopt(page);
    } else if (serial > this.#answered) {
      this.#answered = serial;
      this.page = page;
      if (serial === this.#asked) {
        clearTimeout(this.#timer);
        this.slow = false;
        if (this.#sent === this.want) this.#adopt(page);
        else this.#send();
      }
    }
    this.onChange();
  };
}

/** Frameworks, and the registries of those that are open. */
class Sidebar {
  #nodes;
  #inForce;
  #cursor = "";

  constructor(link, pick) {
    this.link = link;
    this.pick = pick;
    this.root = element("div", "sidebar", {
      role: "tree",
      tabindex: 0,
      "aria-label": "Registries",
    });
    this.root.addEventListener("click", ({ target }) => {
      const id = target.closest(".es-node")?.dataset.id;
      if (id === undefined) return;
      this.#cursor = id;
      if (target.closest(".es-twisty")) this.#open(id, !this.#isOpen(id));
      else this.#choose(id);
    });
  }

  #isOpen = (id) => this.link.want.opened.includes(id);
  #isFramework = (id) => id !== "" && !id.includes("/");

  #open(id, open) {
    const others = this.link.want.opened.filter((other) => other !== id);
    if (this.#isFramework(id)) this.link.ask({ opened: open ? [...others, id] : others });
  }

  #choose(id) {
    this.#open(id, !(this.#isOpen(id) && id === this.#inForce));
    this.pick(id);
  }

  /** Returns whether the key meant something here. */
  press(key) {
    const at = this.#nodes.findIndex((node) => node.id === this.#cursor);
    const to = moved(key, at, this.#nodes.length, this.link.page.inView);
    if (to !== undefined) this.#cursor = this.#nodes[to].id;
    else if (key === "Enter" || key === " ") this.#choose(this.#cursor);
    else if (key === "ArrowRight") this.#open(this.#cursor, true);
    else if (key === "ArrowLeft") this.#open((this.#cursor = this.#cursor.split("/")[0]), false);
    else return false;
    this.draw();
    this.reveal();
    return true;
  }

  draw() {
    const { sidebar } = this.link.page;
    // The same items stay in place where they can: a click needs its press and release on one.
    if (!same(sidebar, this.#nodes)) this.root.replaceChildren(...sidebar.map(this.#item));
    this.#nodes = sidebar;
    const inForce = sidebar.find((node) => node.on)?.id;
    const scopeChanged = inForce !== undefined && inForce !== this.#inForce;
    this.#inForce = inForce;
    if (scopeChanged) this.#cursor = inForce;
    for (const item of this.root.children) {
      const { id } = item.dataset;
      item.classList.toggle("es-cursor", id === this.#cursor);
      if (id === this.#cursor) this.root.setAttribute("aria-activedescendant", item.id);
      if (this.#isFramework(id)) item.setAttribute("aria-expanded", this.#isOpen(id));
    }
    if (scopeChanged) this.reveal();
  }

  #item = ({ id, label, count, tag, on }, at) =>
    element(
      "div",
      count ? "node" : "node unmatched",
      {
        id: `${this.link.id}-node-${at}`,
        role: "treeitem",
        title: tag ? `${label} (${tag})` : label,
        "data-id": id,
        "aria-level": id.includes("/") ? 2 : 1,
        "aria-selected": Boolean(on),
      },
      element("span", this.#isFramework(id) ? "twisty" : "indent"),
      element("span", "label", {}, ...breakable(label)),
      element("span", "tag", {}, tag ?? ""),
      element("span", "count", {}, count ? count.toLocaleString("en") : ""),
    );

  /** Not `scrollIntoView`, which would scroll the notebook too. */
  reveal() {
    const item = this.root.querySelector(".es-cursor");
    if (!item) return;
    const least = item.offsetTop + 2 * item.offsetHeight - this.root.clientHeight;
    this.root.scrollTop = clamp(this.root.scrollTop, least, item.offsetTop - item.offsetHeight);
  }
}

/** Scrolls over all the results, and holds only the rows of one page. */
class Table {
  #page;
  #widths;

  constructor(link, copy) {
    this.link = link;
    const cells = HEADINGS.map((text) =>
      element("div", text.toLowerCase(), { role: "columnheader" }, text),
    );
    this.body = element("div", "body", { role: "rowgroup" });
    this.empty = element("div", "empty");
    this.root = element(
      "div",
      "table",
      { role: "grid", tabindex: 0, "aria-label": "Entries" },
      element("div", "head", { role: "row" }, ...cells),
      this.body,
      this.empty,
    );
    this.root.style.setProperty("--es-row", `${ROW_HEIGHT}px`);
    this.root.style.setProperty("--es-rows", link.page.inView);
    this.root.addEventListener("scroll", () => {
      if (this.root.clientHeight && this.#top !== link.want.top) link.ask({ top: this.#top });
    });
    this.body.addEventListener("click", ({ target }) => {
      const row = target.closest(".es-row");
      if (!row) return;
      if (link.fresh) link.ask({ cursor: Number(row.dataset.at) });
      copy(row.dataset.name);
    });
  }

  get #top() {
    return Math.round(this.root.scrollTop / ROW_HEIGHT);
  }

  /** Returns whether the key meant something here. */
  press(key) {
    const { want, page, fresh } = this.link;
    // Until a search is answered its length is unknown; the kernel cuts the cursor down to it.
    const cursor = moved(key, want.cursor, fresh ? page.total : 1e9, page.inView);
    if (cursor === undefined) return false;
    const top = fresh
      ? clamp(want.top, cursor - page.inView + 1, cursor)
      : Math.max(0, cursor - page.inView + 1);
    this.link.ask({ cursor, top });
    return true;
  }

  draw() {
    const { page, want, id } = this.link;
    const looks = (p) => p && [p.total, p.start, p.rows, p.marks];
    if (page !== this.#page && !same(looks(page), looks(this.#page))) this.#fill(page);
    this.#page = page;
    this.empty.textContent = page.empty;
    for (const row of this.body.children) {
      row.setAttribute("aria-selected", Number(row.dataset.at) === want.cursor);
    }
    this.root.setAttribute("aria-activedescendant", `${id}-row-${want.cursor}`);
    if (this.#top !== want.top) this.root.scrollTop = want.top * ROW_HEIGHT;
  }

  #fill(page) {
    const marks = page.marks
      .filter(Boolean)
      .map((mark) => mark.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    const pattern = marks.length ? new RegExp(`(${marks.join("|")})`, "i") : null;
    const marked = (text = "") =>
      pattern
        ? text.split(pattern).map((part, at) => (at % 2 ? element("mark", "", {}, part) : part))
        : [text];
    this.body.replaceChildren(
      ...page.rows.map((row, at) => this.#row(row, page.start + at, marked)),
    );
    this.body.style.height = `${page.total * ROW_HEIGHT}px`;
    this.root.setAttribute("aria-rowcount", page.total + 1);
    this.#fit(page);
  }

  #row(row, at, marked) {
    const cell = (name, title, ...parts) =>
      element("div", name, { role: "gridcell", title: title ?? "" }, ...parts);
    // The warning leads, so that it is the last thing to be cut off.
    const remarks = [
      ["elsewhere", row["Other releases"] && `⚠ ${row["Other releases"]}`],
      ["role", row.Role],
      ["note", row.Note],
      ["prints", row.Prints && `prints ${row.Prints}`],
    ].filter(([, text]) => text);
    const made = element(
      "div",
      "row",
      {
        id: `${this.link.id}-row-${at}`,
        role: "row",
        "aria-rowindex": at + 2,
        "data-at": at,
        "data-name": row.Name,
      },
      cell("name", row.Name, element("bdi", "", {}, ...marked(row.Name))),
      cell("value", row.Value, row.Value ?? ""),
      cell("hex", row.Hex, row.Hex ?? ""),
      cell("registry", row.Registry, ...marked(row.Registry)),
      cell("release", row.Release, row.Release ?? ""),
      cell(
        "remarks",
        remarks.map(([, text]) => text).join("\n"),
        ...remarks.map(([name, text]) => element("span", name, {}, text)),
      ),
    );
    made.style.top = `${at * ROW_HEIGHT}px`;
    return made;
  }

  /** Within one search the columns only grow, so that they hold still while it scrolls. */
  #fit({ request, rows }) {
    const last = this.#page?.request;
    if (request.query !== last?.query || request.scope !== last?.scope) this.#widths = {};
    for (const heading of HEADINGS.slice(0, -1)) {
      const lengths = rows.map((row) => row[heading]?.length ?? 0);
      this.#widths[heading] = Math.max(this.#widths[heading] ?? heading.length, ...lengths);
      this.root.style.setProperty(
        `--es-${heading.toLowerCase()}`,
        `${this.#widths[heading] + 0.2}ch`,
      );
    }
  }
}

/** Where a key moves a cursor in a list; undefined for a key that does not. */
function moved(key, at, length, pageLength) {
  const steps = {
    ArrowDown: 1,
    j: 1,
    PageDown: pageLength,
    End: Infinity,
    G: Infinity,
    ArrowUp: -1,
    k: -1,
    PageUp: -pageLength,
    Home: -Infinity,
    g: -Infinity,
  };
  return key in steps ? clamp(at + steps[key], 0, length - 1) : undefined;
}

/** Rejects when the web browser refuses. */
async function writeClipboard(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A page served over plain HTTP from another machine has only the older way.
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  window.addEventListener("copy", fill, true);
  const copied = document.execCommand("copy");
  window.removeEventListener("copy", fill, true);
  if (!copied) throw new Error("refused");
}

class View {
  #drawn;
  #copyWhenAnswered = false;

  constructor(model) {
    const link = (this.link = new Link(model, () => this.draw()));
    this.sidebar = new Sidebar(link, (id) => this.#pick(id));
    this.table = new Table(link, (name) => this.#copy(name));
    this.search = element("input", "search", {
      type: "text",
      placeholder: "A name or a number: relu, 0x13, 40..45",
      spellcheck: false,
      autocomplete: "off",
      "aria-label": "Search",
    });
    this.summary = element("span", "summary");
    this.filters = element(
      "div",
      "filters",
      {},
      ...Object.entries(link.page.filters).map(this.#filter),
    );
    this.notices = element("div", "notices");
    this.facts = element("div", "facts", { role: "group", tabindex: 0, "aria-label": "Details" });
    this.status = element("span", "status", { role: "status" });
    this.root = element(
      "div",
      "browser",
      { tabindex: -1, "data-lm-suppress-shortcuts": true },
      this.sidebar.root,
      element(
        "div",
        "main",
        {},
        element("div", "bar", {}, this.search, this.summary),
        this.filters,
        this.notices,
        this.table.root,
        this.facts,
      ),
      element("div", "foot", {}, this.status, element("span", "hint", {}, HINT)),
    );
    this.search.addEventListener("input", () =>
      this.#find({ query: this.search.value, edits: [] }),
    );
    this.root.addEventListener("keydown", (event) => this.#onKey(event));
    this.root.addEventListener("focusout", () => (this.#copyWhenAnswered = false));
  }

  #filter = ([key, choices]) => {
    const chips = Object.keys(choices).map((choice) => {
      const chip = element("button", "chip", { type: "button", "data-key": key }, choice);
      chip.addEventListener("click", () =>
        this.#find({ edits: [...this.link.want.edits, [key, choice]] }),
      );
      return chip;
    });
    return element("span", "filter", { role: "group", "aria-label": key }, `${key}:`, ...chips);
  };

  /** A scope in the query would overrule the sidebar, so it goes. */
  #pick(scope) {
    this.#find({ scope, edits: [...this.link.want.edits, ["in", ""]] });
  }

  #find(changes) {
    this.#copyWhenAnswered = false;
    this.#say("");
    this.link.ask({ ...changes, cursor: 0, top: 0 });
  }

  #onKey(event) {
    const command = event.ctrlKey || event.metaKey;
    // Saving the notebook and running the cell stay Jupyter's. It reads the attribute after this.
    const jupyters = (command && event.key === "s") || (event.shiftKey && event.key === "Enter");
    this.root.toggleAttribute("data-lm-suppress-shortcuts", !jupyters);
    if (jupyters) return;
    event.stopPropagation();
    if (!command && !event.altKey && !event.isComposing && this.#press(event))
      event.preventDefault();
  }

  /** Returns whether the key meant something. */
  #press({ key, target }) {
    if (key === "Escape") {
      if (this.link.want.query) this.#find({ query: "", edits: [] });
      else if (target !== this.search) this.#pick("");
      this.table.root.focus();
    } else if (target === this.search) {
      if (key !== "Enter") return /^(Arrow|Page)(Up|Down)$/.test(key) && this.table.press(key);
      this.table.root.focus();
    } else if (key === "/") {
      this.search.focus();
      this.search.select();
    } else if (key === "y" || key === "c") {
      this.#copyWhenAnswered = true;
      this.draw();
    } else if (target !== this.facts) {
      return (target === this.sidebar.root ? this.sidebar : this.table).press(key);
    } else {
      return false;
    }
    return true;
  }

  async #copy(name) {
    try {
      await writeClipboard(name);
      this.#say(`Copied ${name}`);
    } catch {
      const text = element("span", "by-hand", {}, name);
      this.#say("Not copied: the web browser refused. Press Ctrl+C or ⌘C for ", text);
      getSelection().selectAllChildren(text);
    }
  }

  #say(...parts) {
    this.status.replaceChildren(...parts);
  }

  draw() {
    const { want, page, fresh, slow } = this.link;
    const settled = fresh && want.cursor === page.request.cursor;
    if (this.search.value !== want.query) this.search.value = want.query;
    this.root.setAttribute("aria-busy", !fresh);
    this.facts.setAttribute("aria-busy", !settled);
    this.summary.textContent = slow ? "Waiting for the kernel…" : page.summary;
    if (page !== this.#drawn) this.#drawTexts((this.#drawn = page));
    this.sidebar.draw();
    this.table.draw();

    // `y` can outrun the kernel, and the row under the cursor then belongs to an earlier search.
    const name = settled
      ? page.name
      : fresh
        ? page.rows[want.cursor - page.start]?.Name
        : undefined;
    if (this.#copyWhenAnswered && name !== undefined) {
      this.#copyWhenAnswered = false;
      if (page.total) this.#copy(name);
      else this.#say("Nothing to copy.");
    }
  }

  #drawTexts({ filters, notices, facts }) {
    for (const chip of this.filters.querySelectorAll("button")) {
      chip.setAttribute("aria-pressed", filters[chip.dataset.key][chip.textContent]);
    }
    this.notices.replaceChildren(...notices.map((text) => element("div", "", {}, text)));
    this.facts.replaceChildren(
      ...facts.flatMap(([label, text, look]) => [
        element("div", "term", {}, label),
        element("div", "fact", { "data-look": look }, text),
      ]),
    );
  }
}

export default {
  render({ model, el }) {
    const view = new View(model);
    el.append(view.root);
    view.draw();
    // Nothing scrolls until it is laid out, and Jupyter takes cells out of the layout at will.
    const observer = new ResizeObserver(() => {
      view.table.draw();
      view.sidebar.reveal();
    });
    observer.observe(view.sidebar.root);
    return () => {
      observer.disconnect();
      view.link.close();
    };
  },
};
