"""Ordinary widgets, made larger to match a window that magnifies itself."""

import re

from PySide6.QtWidgets import QLayout, QWidget

from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.style import style_sheet

_PROPERTY = "magnification"


def set_magnification(window: QWidget, scale: float) -> None:
    window.setProperty(_PROPERTY, scale)


def magnification(widget: QWidget | None) -> float:
    """That of its window."""
    return (widget and widget.window().property(_PROPERTY)) or 1


def magnify(window: QWidget, scale: float) -> None:
    """Once, when it is laid out."""
    set_magnification(window, scale)
    if scale == 1:
        return
    sheets = {window: f"QWidget {{ font-size: {theme.TEXT}px; }} {style_sheet(theme.current())}"}
    sheets |= {widget: widget.styleSheet() for widget in window.findChildren(QWidget)}
    for widget, sheet in sheets.items():
        if sheet:
            widget.setStyleSheet(re.sub(r"\d+(?=px)", lambda size: str(round(int(size[0]) * scale)), sheet))
    spacings = {layout: layout.spacing() for layout in window.findChildren(QLayout)}  # some inherit theirs
    for layout, spacing in spacings.items():
        layout.setSpacing(round(spacing * scale))
        layout.setContentsMargins(layout.contentsMargins() * scale)
    window.setMinimumWidth(round(window.minimumWidth() * scale))
