"""What the page has to say while the app is not running."""

from companion.views.language import _


def shell_messages() -> dict[str, str]:
    return {
        "title": _("Cthulhu companion"),
        "downloading": _("Downloading once, so that it works with no network…"),
        "starting": _("Starting…"),
        "ready": _("Ready for offline use. Add it to your home screen before you play."),
        "updated": _("A new release is ready. It starts next time, with all your games."),
        "elsewhere": _("Your games are open in another tab or window."),
        "useHere": _("Use them here"),
        "retry": _("Try again"),
        "insecure": _("This works only at an https address, and not in some private windows."),
        "notDownloaded": _("The download did not finish. Check the connection, and that the phone has room."),
        "noStorage": _(
            "The browser refuses to keep games. Allow this site to store data, or leave private mode."
        ),
        "failed": _("The app could not run. Your saved games were not changed. The browser may be too old."),
    }
