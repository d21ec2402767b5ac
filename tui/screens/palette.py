from textual import events
from textual.await_complete import AwaitComplete
from textual.command import CommandList, CommandPalette


class Palette(CommandPalette):
    """Textual's palette, without the ways in which a quick key or click crashes it."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Its list cannot page before it is laid out."""
        if action == "command_list" and parameters in (("page_up",), ("page_down",)):
            return any(commands.scrollable_content_region for commands in self.query(CommandList))
        return True

    async def on_click(self, event: events.Click) -> None:
        """Its own handler looks the place up again, which fails after a resize."""
        event.prevent_default()
        if event.widget is self:
            await self.run_action("escape")

    def _gather_commands(self, search_value: str) -> None:  # type: ignore[override]
        """A letter can arrive while it is closing, and its list is gone."""
        if self.is_active:
            super()._gather_commands(search_value)

    def dismiss(self, result: None = None) -> AwaitComplete:
        """A second key can be on its way when the first has closed it."""
        return super().dismiss(result) if self.is_active else AwaitComplete()
