from textual.await_complete import AwaitComplete
from textual.command import CommandList, CommandPalette


class Palette(CommandPalette):
    """Textual's palette, without two ways in which keys crash it."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Its list cannot page while it is empty."""
        return action != "command_list" or any(c.option_count for c in self.query(CommandList))

    def dismiss(self, result: None = None) -> AwaitComplete:
        """A second key can be on its way when the first has closed it."""
        return super().dismiss(result) if self.is_active else AwaitComplete()
