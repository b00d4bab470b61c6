import type { ComponentProps, ReactElement } from "react";
import { TextField } from "../ui/fields.tsx";

export function ApiField(props: ComponentProps<"input">): ReactElement {
  return (
    <TextField
      label="API of a GitHub Enterprise"
      mono
      placeholder="https://HOST/api/v3"
      help="The server's GitHub token is sent there."
      {...props}
    />
  );
}
