import { m } from "../messages";

type Props = { page: number; size: number; total: number; none: string; turn: (page: number) => void };

export const Pager = ({ page, size, total, none, turn }: Props) => (
  <div className="row">
    <span className="grow quiet">
      {total ? m.list.page((page - 1) * size + 1, Math.min(total, page * size), total) : none}
    </span>
    <button disabled={page === 1} onClick={() => turn(page - 1)}>
      {m.common.previous}
    </button>
    <button disabled={page * size >= total} onClick={() => turn(page + 1)}>
      {m.common.next}
    </button>
  </div>
);
