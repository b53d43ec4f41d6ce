import type { ReactNode } from "react";

type Props = { title?: string; foot: ReactNode; children: ReactNode };

export const Step = ({ title, foot, children }: Props) => (
  <>
    <div className="modal-body">
      {title && <h3>{title}</h3>}
      {children}
    </div>
    <div className="modal-foot">{foot}</div>
  </>
);

export const siteOf = (url: string) => url.replace(/^https?:\/\/|\/$/g, "");
