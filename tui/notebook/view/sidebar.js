// Uses elements.js and cursor.js.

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
