import { ChevronDownIcon, SearchIcon } from "@primer/octicons-react";
import { type ComponentProps, type ReactElement, type ReactNode, useId } from "react";

interface Labelled {
  label: string;
  help?: ReactNode;
}

type Mono = { mono?: boolean };
export type Option = readonly [value: string, label: string];

export function Field({
  label,
  help,
  children,
}: Labelled & { children(props: { id: string; "aria-describedby"?: string }): ReactNode }): ReactElement {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, ...(help ? { "aria-describedby": `${id}-help` } : {}) })}
      {help && (
        <p id={`${id}-help`} className="muted small">
          {help}
        </p>
      )}
    </div>
  );
}

const styleOf = (mono: boolean | undefined): { className: string; spellCheck?: boolean } =>
  mono ? { className: "input mono", spellCheck: false } : { className: "input" };

export function TextField({ label, help, mono, ...rest }: Labelled & Mono & ComponentProps<"input">): ReactElement {
  return (
    <Field label={label} help={help}>
      {(tie) => <input autoComplete="off" {...styleOf(mono)} {...tie} {...rest} />}
    </Field>
  );
}

export function TextArea({ label, help, mono, ...rest }: Labelled & Mono & ComponentProps<"textarea">): ReactElement {
  return (
    <Field label={label} help={help}>
      {(tie) => <textarea rows={3} {...styleOf(mono)} {...tie} {...rest} />}
    </Field>
  );
}

type SelectProps = ComponentProps<"select"> & { options: readonly Option[] };

/** A value that is not among the options, such as a deleted persona, still shows. */
export function Select({ options, ...rest }: SelectProps): ReactElement {
  const value = String(rest.value);
  const all = options.some(([each]) => each === value) ? options : [...options, [value, value]];
  return (
    <span className="adorned">
      <select className="input" {...rest}>
        {all.map(([each, label]) => (
          <option key={each} value={each}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDownIcon />
    </span>
  );
}

export function SelectField({ label, help, ...rest }: Labelled & SelectProps): ReactElement {
  return (
    <Field label={label} help={help}>
      {(tie) => <Select {...tie} {...rest} />}
    </Field>
  );
}

export function Checkbox({ label, help, ...rest }: Labelled & ComponentProps<"input">): ReactElement {
  return (
    <label className="checkbox">
      <input type="checkbox" {...rest} />
      <span>
        {label}
        {help && <small>{help}</small>}
      </span>
    </label>
  );
}

export function SearchBox({ label, ...rest }: { label: string } & ComponentProps<"input">): ReactElement {
  return (
    <span className="adorned search-box">
      <SearchIcon />
      <input type="search" className="input" aria-label={label} placeholder={label} autoComplete="off" {...rest} />
    </span>
  );
}

/** The entries of a field that takes one a line. */
export function linesOf(text: string): string[] {
  return text.split("\n").flatMap((line) => line.trim() || []);
}

/** Undefined for an empty field, so that the operation's own default applies. */
export function numberIn(text: string): number | undefined {
  return text.trim() === "" ? undefined : Number(text);
}
