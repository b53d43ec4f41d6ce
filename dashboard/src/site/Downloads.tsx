import { useMutation } from "@tanstack/react-query";
import { answer, api, asking, inSession } from "../api/client";
import { m } from "../messages";
import { download } from "../ui/download";
import { Failure } from "../ui/parts";

export function DownloadButton({ label, save }: { label: string; save: () => Promise<void> }) {
  const work = useMutation({ mutationFn: save });
  return (
    <>
      <button type="button" disabled={work.isPending} onClick={() => work.mutate()}>
        {work.isPending ? m.drift.working : label}
      </button>
      <Failure error={work.error} />
    </>
  );
}

export const ReportButton = ({ session }: { session: string }) => (
  <DownloadButton
    label={m.review.downloadReport}
    save={async () => {
      const { html } = await answer(api.GET("/api/sessions/{session}/report-page", inSession(session)));
      download(`report-${session}.html`, html, "text/html");
    }}
  />
);

export const FilesButton = ({ session, kind }: { session: string; kind: "site" | "search-box" }) => (
  <DownloadButton
    label={m.site.files[kind]}
    save={async () => {
      const zip = await answer(
        api.GET("/api/sessions/{session}/files", { ...asking(session, { kind }), parseAs: "blob" }),
      );
      download(`${session}-${kind}.zip`, zip, "application/zip");
    }}
  />
);
