import { type DocumentNode, type FieldNode, Kind, type SelectionSetNode, visit } from "graphql";

const TOP_FIELD_SIZE = 50;

function pageSizeOf(field: FieldNode) {
  const value = field.arguments?.find(({ name }) => ["first", "last"].includes(name.value))?.value;
  return value?.kind === Kind.INT ? Number(value.value) : undefined;
}

const has = (set: SelectionSetNode | undefined, name: string) =>
  set?.selections.some((each) => each.kind === Kind.FIELD && each.name.value === name);

/** What a query costs, by GitHub's formula: each list is one request for every node that it may hang on. */
export function weigh(document: DocumentNode) {
  const parents = [1];
  const weight = { size: 0, requests: 0, largestPage: 0, namesStack: false };
  visit(document, {
    Field: {
      enter(field) {
        const count = parents.at(-1) ?? 1;
        const page = pageSizeOf(field);
        if (parents.length === 1) weight.size += TOP_FIELD_SIZE;
        // GitHub does not say what a bare `totalCount` costs, so it is charged like a list.
        if (page || has(field.selectionSet, "totalCount")) weight.requests += count;
        if (page && has(field.selectionSet, "pageInfo"))
          weight.largestPage = Math.max(weight.largestPage, page);
        weight.size += count * (page ?? 0);
        weight.namesStack ||= field.name.value === "stack";
        parents.push(count * (page ?? 1));
      },
      leave: () => void parents.pop(),
    },
  });
  return { ...weight, points: Math.max(1, Math.round(weight.requests / 100)) };
}
