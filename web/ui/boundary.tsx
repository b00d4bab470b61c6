import { Component, type ReactNode } from "react";

interface Props {
  /** What it shows, such as an address. A new one clears the error. */
  subject: unknown;
  fallback(error: unknown): ReactNode;
  children: ReactNode;
}

/** Keeps the rest of the UI alive when a part breaks, or when its code cannot be fetched. */
export class Boundary extends Component<Props, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override componentDidUpdate({ subject }: Props): void {
    if (subject !== this.props.subject && this.state.error) this.setState({ error: undefined });
  }

  override render(): ReactNode {
    return this.state.error ? this.props.fallback(this.state.error) : this.props.children;
  }
}
