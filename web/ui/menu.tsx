import { KebabHorizontalIcon } from "@primer/octicons-react";
import { cloneElement, lazy, type ReactElement, Suspense, useState } from "react";
import { Boundary } from "./boundary.tsx";
import { Button } from "./button.tsx";
import type { MenuProps } from "./menu-items.ts";

const MenuPopup = lazy(() => import("./menu-popup.tsx"));

/** Only a button until it is first pressed: a page may have hundreds, and most visits open none. */
export function Menu(props: MenuProps): ReactElement {
  const { label, trigger = <Button variant="quiet" icon={KebabHorizontalIcon} label={label} /> } = props;
  const [wasPressed, setPressed] = useState(false);
  if (!wasPressed)
    return cloneElement(trigger, { "aria-haspopup": "menu", "aria-expanded": false, onClick: () => setPressed(true) });
  return (
    <Boundary subject={label} fallback={() => cloneElement(trigger, { disabled: true })}>
      <Suspense fallback={trigger}>
        <MenuPopup {...props} trigger={trigger} />
      </Suspense>
    </Boundary>
  );
}
