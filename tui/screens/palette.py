from textual.await_complete import AwaitComplete
from textual.command import CommandList, CommandPalette


class Palette(CommandPalette):
    """Textual's palette, without two ways in which keys crash it."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Its list cannot page before it is laid out."""
        if action == "command_list" and parameters in (("page_up",), ("page_down",)):
            return any(commands.scrollable_content_region for commands in self.query(CommandList))
        return True

    def dismiss(self, result: None = None) -> AwaitComplete:
        """A second key can be on its way when the first has closed it."""
        return super().dismiss(result) if self.is_active else AwaitComplete()
