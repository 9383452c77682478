"""The app's colors and style, which follow the system's light or dark mode."""

from enum import StrEnum
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from app.ui.icons import resource


class Tone(StrEnum):
    """Each is readable as text on a window or a card."""

    TEXT = "text"
    MUTED = "muted"
    GOOD = "good"
    BUSY = "busy"
    WARN = "warn"
    BAD = "bad"


# Light, then dark.
_COLORS = {
    "text": ("#1b2230", "#e8ebf1"),
    "muted": ("#5a6475", "#a3acbb"),
    "good": ("#17753f", "#5fd08d"),
    "busy": ("#1d5fd0", "#7fb0ff"),
    "warn": ("#945700", "#f2b84b"),
    "bad": ("#c02b2b", "#ff8f87"),
    "sent": ("#4cb27a", "#3d9e68"),
    "partial": ("#e59a13", "#f2b84b"),
    "window": ("#f4f6f9", "#1b1e24"),
    "card": ("#ffffff", "#252931"),
    "line": ("#dde2ea", "#383e49"),
    "edge": ("#b9c1ce", "#555e6d"),
    "faint": ("#949dab", "#6f7887"),
    "hover": ("#ebeff5", "#30353f"),
    "chosen": ("#dfeafd", "#2a3d5f"),
    "accent": ("#1d5fd0", "#2f6fe0"),
    "pressed": ("#174da9", "#275fc2"),
}

_SHEET = """
QFrame[card="true"] { background: $card; border: 1px solid $line; border-radius: 8px; }
QPushButton { background: $card; border: 1px solid $edge; border-radius: 6px; padding: 6px 14px; }
QPushButton:hover { background: $hover; }
QPushButton:pressed, QPushButton:checked { background: $chosen; border-color: $busy; }
QPushButton:focus { border: 2px solid $busy; padding: 5px 13px; outline: 0; }
QPushButton[primary="true"] { background: $accent; border-color: $accent; color: white; }
QPushButton[primary="true"]:hover { background: $pressed; }
QPushButton[primary="true"]:focus { border-color: $text; }
QPushButton:disabled, QPushButton[primary="true"]:disabled {
    background: $window; border-color: $line; color: $faint; }
QLineEdit { background: $card; border: 1px solid $edge; border-radius: 6px; padding: 5px 6px; }
QLineEdit:focus { border-color: $busy; }
QLineEdit:disabled { background: $window; border-color: $line; }
QComboBox { background: $card; border: 1px solid $edge; border-radius: 6px;
    padding: 5px 8px; }
QComboBox:focus { border-color: $busy; }
QComboBox:disabled { background: $window; border-color: $line; }
QComboBox { combobox-popup: 0; }
QComboBox::drop-down { border: 0; width: 24px; subcontrol-origin: padding;
    subcontrol-position: right; }
QComboBox::down-arrow { image: url("$images/down.png"); width: 14px;
    height: 14px; }
QCheckBox, QRadioButton { spacing: 8px; }
QCheckBox::indicator, QRadioButton::indicator { width: 14px; height: 14px; background: $card;
    border: 1px solid $faint; border-radius: 4px; }
QRadioButton::indicator { border-radius: 8px; }
QCheckBox::indicator:checked, QRadioButton::indicator:checked { background: $accent;
    border-color: $accent; image: url("$images/tick.png"); }
QRadioButton::indicator:checked { image: url("$images/dot.png"); }
QCheckBox::indicator:focus, QRadioButton::indicator:focus { border-color: $text; }
QCheckBox::indicator:disabled, QRadioButton::indicator:disabled { background: $line;
    border-color: $line; }
QCalendarWidget QWidget#qt_calendar_navigationbar { background: $hover; }
QCalendarWidget QToolButton { color: $text; border: 0; border-radius: 4px; padding: 6px 10px; }
QCalendarWidget QToolButton:hover { background: $chosen; }
QCalendarWidget QToolButton::menu-indicator { image: none; }
QCalendarWidget QTableView { border: 0; alternate-background-color: $card; }
#qt_calendar_prevmonth { qproperty-icon: url("$images/left.png"); }
#qt_calendar_nextmonth { qproperty-icon: url("$images/right.png"); }
QMenu { background: $card; border: 1px solid $edge; padding: 5px; }
QMenu::item { padding: 6px 24px 6px 12px; border-radius: 4px; }
QMenu::item:selected { background: $chosen; color: $text; }
QMenu::item:disabled { color: $muted; background: none; }
QMenu::separator { height: 1px; background: $line; margin: 5px 0; }
QTableView, QTreeView, QListView, QPlainTextEdit { border: 1px solid $line; }
QHeaderView::section { background: $card; color: $muted; border: 0;
    border-bottom: 1px solid $line; padding: 6px; }
QProgressBar { background: $line; border: 0; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: $busy; border-radius: 3px; }
QTableView#requests, QTableView#days { border: 0; outline: 0; selection-color: $text;
    selection-background-color: $chosen; }
QTableView#days::item { padding: 0 3px; border: 0; }
QTableView#days::item:selected { background: $chosen; }
QTableView#month { border: 0; outline: 0; background: $window;
    selection-background-color: transparent; }
QTableView#month QHeaderView::section { background: $window; border: 0; padding: 1px; }
QListView#months { border: 0; outline: 0; background: $window; }
QListView#months::item { padding: 4px; border: 1px solid transparent; border-radius: 6px; }
QListView#months::item:hover { background: $hover; }
QListView#months::item:selected { background: $chosen; }
QListView#months::item:focus { border-color: $busy; }
QScrollArea { border: 0; }
QScrollArea#clear, QScrollArea#clear > QWidget > QWidget[inside="true"] { background: $card; }
QScrollBar:vertical { background: transparent; width: 12px; }
QScrollBar::handle:vertical { background: $edge; border-radius: 3px; margin: 2px 1px 2px 5px;
    min-height: 32px; }
QScrollBar::handle:vertical:hover { background: $faint; }
QScrollBar::add-line:vertical, QScrollBar::sub-line:vertical { height: 0; }
QScrollBar::add-page:vertical, QScrollBar::sub-page:vertical { background: none; }
QTabWidget::pane { border: 0; border-top: 1px solid $line; top: -1px; }
QTabBar { qproperty-drawBase: 0; outline: 0; }
QTabBar::tab { color: $muted; padding: 7px 14px; border-bottom: 2px solid transparent; }
QTabBar::tab:hover { color: $text; }
QTabBar::tab:selected { color: $text; border-color: $busy; }
QTabBar::tab:disabled { color: $faint; }
QTabBar::tab:focus { background: $hover; }
""" + "".join(f'QLabel[tone="{tone}"] {{ color: ${tone}; }}' for tone in Tone)

_ROLES = {
    "window": ("Window",),
    "card": ("Base", "Button", "ToolTipBase"),
    "hover": ("AlternateBase",),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText"),
    "muted": ("PlaceholderText",),
    "accent": ("Highlight", "Accent"),
    "busy": ("Link",),
}


def is_dark() -> bool:
    return QApplication.palette().window().color().lightness() < 128


def color(name: str) -> QColor:
    """A tone, or a surface such as "card" or "line", for the present mode."""
    return QColor(_COLORS[name][is_dark()])


def follow_system() -> None:
    """Style the app when its first window opens, and whenever the system's mode changes."""
    app = QApplication.instance()
    if isinstance(app, QApplication) and not app.styleSheet():
        apply()
        app.styleHints().colorSchemeChanged.connect(lambda: apply())


def apply(*, dark: bool | None = None) -> None:
    """Style every window. Left to itself, it takes the system's mode."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if dark is None:
        scheme = app.styleHints().colorScheme()
        dark = is_dark() if scheme == Qt.ColorScheme.Unknown else scheme == Qt.ColorScheme.Dark
    colors = {name: pair[dark] for name, pair in _COLORS.items()}
    palette = QPalette(QColor(colors["card"]), QColor(colors["window"]))
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], QColor(colors[name]))
    palette.setColor(QPalette.ColorRole.HighlightedText, QColor("white"))
    for role in _ROLES["text"]:
        disabled = QPalette.ColorGroup.Disabled
        palette.setColor(disabled, QPalette.ColorRole[role], QColor(colors["faint"]))
    # Windows 10's own style has no dark mode.
    if not app.styleSheet():
        app.setStyle("Fusion")
    app.setPalette(palette)
    app.setStyleSheet(Template(_SHEET).substitute(colors, images=resource("").as_posix()))
