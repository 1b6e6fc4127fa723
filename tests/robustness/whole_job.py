"""The command on a workflow, which then also saves a report, a figure and a model beside it.

`python -m tests.robustness.whole_job WORKFLOW` writes what it saw to `seen.json` there, since it
may have no streams.
"""

import json
import locale
import sys
import traceback
from pathlib import Path

from orangecontrib.modeleval import __main__ as command

REPORT = "orangecontrib.modeleval.widgets.owevaluationreport.OWEvaluationReport"
TITLE = "รายงานผล ±"


def save_all(scheme, folder):
    from AnyQt.QtGui import QFontInfo

    from orangecontrib.modeleval import runner
    from tests.helpers import node

    saver = scheme.widget_for_node(node(scheme, "Save Model"))
    saver.filename = str(folder / "model.pkcls")
    saver.do_save()
    source, channel = node(scheme, "Threshold Tuner"), "Evaluation Results"
    sink = scheme.new_node(runner.registry().widget(REPORT))
    report = scheme.widget_for_node(sink)
    scheme.new_link(source, source.output_channel(channel), sink, sink.input_channel(channel))
    runner.settle(scheme)
    report.form.title.setText(TITLE)
    for kind in "HTML", "PDF":
        report.save(folder / f"report.{kind.lower()}", kind)
    tuner = scheme.widget_for_node(source)
    for writer in tuner.graph_writers[1:]:
        writer.write(str(folder / f"figure{writer.EXTENSIONS[0]}"), tuner.page.figure)
    return {
        "threshold": saver.data.threshold,
        "family": QFontInfo(report.font()).family(),
        "widths": [report.fontMetrics().horizontalAdvance(letter) for letter in "iW"],
    }


def main():
    workflow = Path(sys.argv[1])
    seen = {
        "has streams": bool(sys.stdout or sys.stderr),
        "encoding": locale.getpreferredencoding(),
    }
    try:
        from orangecontrib.modeleval import runner

        problems = runner.problems

        def save_first(scheme):
            seen.update(save_all(scheme, workflow.parent))
            return problems(scheme)

        runner.problems = save_first
        seen["status"] = command.main([str(workflow), "--pictures", str(workflow.parent)])
    except Exception:
        seen["status"] = traceback.format_exc()
    workflow.with_name("seen.json").write_text(json.dumps(seen), encoding="utf-8")


if __name__ == "__main__":
    main()
