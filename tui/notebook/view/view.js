// The notebook's view. The kernel searches (pages.py); this asks it for pages and draws them.
// widget.py joins the files of this folder into one module, so they share their top-level names.

const HINT = "/ search · ↑ ↓ move · y or click copies the name · Esc back";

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
