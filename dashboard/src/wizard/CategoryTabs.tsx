// The head of one category's tabs: what it still lacks, and then their names.
import * as Tabs from "@radix-ui/react-tabs";
import type { Category, Edit } from "../api/queries";
import { m } from "../messages";
import { Banner } from "../ui/parts";
import { Approval } from "./CategoryRow";

type Props = { category: Category; edit: (edit: Edit) => void; tabs: Record<string, string> };

export const CategoryTabs = ({ category, edit, tabs }: Props) => (
  <>
    {category.lacks.length > 0 && (
      <Banner tone="warn">
        <span>{category.lacks.map(m.configure.notReady).join("\n")}</span>
        <Approval category={category} edit={edit} />
      </Banner>
    )}
    <Tabs.List className="tabs">
      {Object.entries(tabs).map(([tab, label]) => (
        <Tabs.Trigger key={tab} value={tab}>
          {label}
        </Tabs.Trigger>
      ))}
    </Tabs.List>
  </>
);
