"""The tree as text, a report, or the model that a link carries."""

from dataclasses import replace

from pastetree.bridge.document import Document, Json
from pastetree.bridge.workspace import fit_of, member_of, problem_of
from pastetree.fit import Fit
from pastetree.formats import model_file, registry
from pastetree.learn.methods import METHODS
from pastetree.progress import Work

_PREVIEW = 20_000  # Characters.


def methods(document: Document) -> Json:
    return {name: method.unused for name, method in METHODS.items()}


def formats(document: Document) -> Json:
    listed = [
        {
            "name": row.name,
            "title": row.title,
            "extension": row.extension,
            "mediaType": row.media_type,
            "holdsForest": row.holds_forest,
        }
        for row in registry.FORMATS.values()
    ]
    return {"formats": listed, "dialects": registry.DIALECTS}


def export(document: Document, format: str, options: Json, preview: bool = False) -> Work[Json]:
    fit = yield from fit_of(document)
    text = registry.export(fit if registry.FORMATS[format].holds_forest else _on_show(document, fit), format, **options)
    return {"text": text[:_PREVIEW] if preview else text, "cut": preview and len(text) > _PREVIEW}


def report(document: Document) -> Work[str]:
    from pastetree.bridge.scores import evaluation_of
    from pastetree.printout import report_page

    fit = yield from fit_of(document)
    if document.source is None:
        return report_page(fit, None, None)
    return report_page(fit, (yield from evaluation_of(document)), (yield from problem_of(document)))


def link(document: Document) -> Work[Json]:
    fit = _on_show(document, (yield from fit_of(document)))
    return {"model": model_file.write(fit, lean=True), "reveals": model_file.reveals(fit)}


def _on_show(document: Document, fit: Fit) -> Fit:
    return replace(fit, trees=(fit.trees[member_of(document, fit)],), out_of_bag=None)
