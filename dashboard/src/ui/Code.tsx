// The editor is the largest part of the app, so it loads on first use.
import { lazy, Suspense } from "react";
import { Skeleton } from "./parts";

type Props = { label: string; value: string; onChange?: (value: string) => void };

const Editor = lazy(async () => {
  const [{ default: CodeMirror, EditorView }, { javascript }] = await Promise.all([
    import("@uiw/react-codemirror"),
    import("@codemirror/lang-javascript"),
  ]);
  const language = javascript();
  return {
    default: ({ label, value, onChange }: Props) => (
      <CodeMirror
        className="code"
        theme={matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"}
        value={value}
        onChange={onChange}
        readOnly={!onChange}
        indentWithTab={false}
        maxHeight={onChange ? "300px" : "70vh"}
        basicSetup={{ foldGutter: false, highlightActiveLine: false }}
        extensions={[language, EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" })]}
      />
    ),
  };
});

export const Code = (props: Props) => (
  <Suspense fallback={<Skeleton />}>
    <Editor {...props} />
  </Suspense>
);
