// The viewer makes all its elements here. A string child is always a text node, so guest text stays text.
type Child = Node | string | null;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className !== "") made.className = className;
  made.append(...children.filter((child) => child !== null));
  return made;
}

export function list(className: string, children: Iterable<Node>): HTMLElement {
  const made = element("div", className);
  for (const child of children) made.append(child);
  return made;
}

export function button(className: string, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

export function checkbox(text: string, isChecked: boolean, onChange: (isChecked: boolean) => void): HTMLElement {
  const input = Object.assign(element("input", ""), { type: "checkbox", checked: isChecked });
  input.addEventListener("change", () => onChange(input.checked));
  return element("label", "check", input, text);
}

export function shape(tag: string, attributes: Record<string, string | number>): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

export function pane(name: string, title: string, body: HTMLElement, ...tools: Child[]): HTMLElement {
  body.classList.add("scroller");
  body.tabIndex = 0;
  return element("section", `pane ${name}`, element("header", "", element("h2", "", title), ...tools), body);
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
