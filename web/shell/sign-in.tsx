import { type ReactElement, useState } from "react";
import { ApiError } from "../api/client.ts";
import { signIn } from "../api/session.ts";
import { Button } from "../ui/button.tsx";
import { TextField } from "../ui/fields.tsx";
import { useSubmission } from "../ui/form.tsx";
import { FailureNotice } from "../ui/notices.tsx";
import logo from "./logo.svg";

export function SignIn(): ReactElement {
  const [typed, setTyped] = useState("");
  const { busy, error, props } = useSubmission(async () => {
    if (await signIn(typed.trim().replace(/^.*[#?]token=/, ""))) return;
    throw new ApiError({
      code: "refused",
      reason: "no_access",
      message: "That is not this server's token",
      hint: "Each start has a new one",
      remedies: [],
    });
  });
  return (
    <main className="sign-in">
      <form className="card stack" {...props}>
        <img src={logo} alt="" width={36} height={36} />
        <div>
          <h1>Sign in to Auwai</h1>
          <p className="muted">
            Open the link that <code>auwai serve</code> printed, or paste it here.
          </p>
        </div>
        <TextField
          label="Link or token"
          type="password"
          required
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        {error !== undefined && <FailureNotice error={error} />}
        <Button type="submit" variant="primary" busy={busy}>
          Continue
        </Button>
      </form>
    </main>
  );
}
