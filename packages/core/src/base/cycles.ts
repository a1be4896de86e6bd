/** Each cycle once: the edge that closes it, and its nodes from the first back to the first. */
export function cyclesIn<Edge extends { text: string }>(edges: ReadonlyMap<string, readonly Edge[]>) {
  const cycles: { edge: Edge; nodes: string[] }[] = [];
  const [seen, way] = [new Set<string>(), new Set<string>()];
  function visit(node: string): void {
    if (seen.has(node)) return;
    seen.add(node);
    way.add(node);
    for (const edge of edges.get(node) ?? []) {
      if (way.has(edge.text)) cycles.push({ edge, nodes: [...[...way].slice([...way].indexOf(edge.text)), edge.text] });
      else visit(edge.text);
    }
    way.delete(node);
  }
  for (const node of edges.keys()) visit(node);
  return cycles;
}
