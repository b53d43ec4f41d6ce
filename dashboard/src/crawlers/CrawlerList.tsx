import { useState } from "react";
import { track } from "../api/client";
import { useAccount } from "../api/queries";
import { m } from "../messages";
import { ALGOLIA_CRAWLERS, go } from "../route";
import { Modal } from "../ui/Modal";
import { Banner, Empty, Loaded, Outside, Pill } from "../ui/parts";
import { Connect } from "./Connect";
import { CrawlerTable } from "./CrawlerTable";
import { Sessions } from "./Sessions";

export function CrawlerList() {
  const account = useAccount();
  const [isChoosing, setChoosing] = useState(false);
  const startWizard = () => {
    track("list", "use_factory");
    setChoosing(false);
    go({ new: "site" });
  };
  const empty = (
    <div className="card">
      <Empty title={m.list.emptyTitle} body={m.list.emptyBody}>
        <div className="row">
          <button className="primary" onClick={startWizard}>
            {m.list.useFactory}
          </button>
          <Outside href={ALGOLIA_CRAWLERS} className="button">
            {m.list.manually}
          </Outside>
        </div>
      </Empty>
    </div>
  );
  return (
    <main className="page">
      <div className="row">
        <h1 className="grow">{m.list.title}</h1>
        {account.data?.app_id && <Connect label={m.connect.change} />}
        <button className="primary" onClick={() => setChoosing(true)}>
          {m.list.add}
        </button>
      </div>
      <Loaded query={account}>
        {({ app_id, is_stand_in }) => (
          <>
            {is_stand_in && <Banner tone="warn">{m.list.standIn}</Banner>}
            {!app_id && (
              <Banner>
                <span>{m.connect.body}</span>
                <Connect />
              </Banner>
            )}
            {app_id ? <CrawlerTable empty={empty} /> : empty}
          </>
        )}
      </Loaded>
      <Sessions />
      {isChoosing && (
        <Modal title={m.list.choiceTitle} onClose={() => setChoosing(false)}>
          <div className="modal-body choices">
            <button onClick={startWizard}>
              <strong>{m.list.useFactory}</strong>
              <span>{m.list.useFactoryBody}</span>
              <Pill tone="info">{m.list.recommended}</Pill>
            </button>
            <Outside href={ALGOLIA_CRAWLERS} className="button">
              <strong>{m.list.manually}</strong>
              <span>{m.list.manuallyBody}</span>
            </Outside>
          </div>
        </Modal>
      )}
    </main>
  );
}
