import { Component, type ReactNode } from "react";
import { Failed } from "../ui/states.tsx";

interface Props {
  /** The address. Going elsewhere clears the error. */
  at: string;
  children: ReactNode;
}

/** Keeps the rest of the UI alive when a page breaks, or when its code cannot be fetched. */
export class Boundary extends Component<Props, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override componentDidUpdate({ at }: Props): void {
    if (at !== this.props.at && this.state.error) this.setState({ error: undefined });
  }

  override render(): ReactNode {
    return this.state.error ? <Failed error={this.state.error} retry={() => location.reload()} /> : this.props.children;
  }
}
