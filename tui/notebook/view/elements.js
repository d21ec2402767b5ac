// Whatever the kernel sends goes into the document as text nodes, never as markup.

function element(tag, className, attributes = {}, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className.replace(/\S+/g, "es-$&");
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const breakable = (name) =>
  name.split(/(?<=[_.])|(?<=[a-z])(?=[A-Z])/).flatMap((part) => [part, element("wbr")]);

/** Whether two pieces of a page would draw alike. */
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
