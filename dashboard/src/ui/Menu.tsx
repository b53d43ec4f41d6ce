import * as Dropdown from "@radix-ui/react-dropdown-menu";
import { useRef } from "react";

export type Item = [label: string, choose: () => void];

export function Menu({ label, items }: { label: string; items: Item[] }) {
  // Acting only once the menu has given the focus back lets a dialog return it to the same place.
  const chosen = useRef<() => void>(undefined);
  const act = () => {
    setTimeout(chosen.current ?? (() => undefined));
    chosen.current = undefined;
  };
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger className="ghost" aria-label={label}>
        ⋯
      </Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content className="menu" align="end" onCloseAutoFocus={act}>
          {items.map(([text, choose]) => (
            <Dropdown.Item key={text} onSelect={() => (chosen.current = choose)}>
              {text}
            </Dropdown.Item>
          ))}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}
