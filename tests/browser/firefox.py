"""A real Firefox, driven through Mozilla's Marionette."""

import os
import shutil
from contextlib import contextmanager

from marionette_driver import By
from marionette_driver.geckoinstance import DesktopInstance, GeckoInstance
from marionette_driver.marionette import Marionette
from mozprofile import Profile

from tests.browser.driver import Driver, running, silent_speakers
from tests.browser.lab import free_port

BINARY = shutil.which("firefox-esr") or shutil.which("firefox")


class Firefox(Driver):
    def __init__(self, client):
        self.client = client

    def run(self, source):
        return self.client.execute_script(source, sandbox=None)

    def navigate(self, address):
        self.client.navigate(address)

    def click(self, selector):
        self.client.find_element(By.CSS_SELECTOR, selector).click()

    def press(self, key):
        self.client.actions.sequence("key", "keyboard").key_down(key).key_up(key).perform()


@contextmanager
def launch_firefox(folder, preferences=()):
    port = free_port()
    quiet = {**GeckoInstance.required_prefs, **DesktopInstance.desktop_prefs}
    wanted = quiet | {"marionette.port": port} | dict(preferences)
    profile = Profile(str(folder / "profile"), preferences=wanted)
    command = [BINARY, "--headless", "--marionette", "--no-remote", "--profile", profile.profile]
    with silent_speakers(folder) as speakers, running(command, os.environ | speakers):
        client = Marionette(port=port)
        client.raise_for_port(timeout=120, check_process_status=False)
        client.start_session()
        yield Firefox(client)
