import type { Html } from "../view/html.ts";

interface Props {
  name: string;
  /** The first option, which filters nothing. */
  any: string;
  values: readonly string[];
  chosen: string | undefined;
  labelOf?: (value: string) => string;
}

export function Choices({ name, any, values, chosen, labelOf = String }: Props): Html {
  return (
    <select id={name} name={name} aria-label={name}>
      <option value="">{any}</option>
      {values.map((value) => (
        <option value={value} selected={value.toLowerCase() === chosen?.toLowerCase()}>
          {labelOf(value)}
        </option>
      ))}
    </select>
  );
}
