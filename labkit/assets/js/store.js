/** One state's HTML, from what labkit/widgets/store.py packed. */
export function unpack({ pieces, states }, index) {
  const spell = (part) => {
    if (typeof part === "number") return spell(pieces[part]);
    return typeof part === "string" ? part : part.map(spell).join("");
  };
  return spell(states[index]);
}
