"""Has headless LibreOffice check a text: libreoffice.py SOFFICE PROFILE TEXT. Needs /usr/bin/python3."""

import os
import subprocess
import sys
import time

import uno
from com.sun.star.connection import NoConnectException
from com.sun.star.lang import Locale

soffice, profile, text = sys.argv[1:]
pipe = f"pipe,name=gectrain{os.getpid()};urp;"
office = subprocess.Popen(
    [soffice, "--headless", f"-env:UserInstallation=file://{profile}", f"--accept={pipe}"]
)
local = uno.getComponentContext()
resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
while office.poll() is None:
    try:
        context = resolver.resolve(f"uno:{pipe}StarOffice.ComponentContext")
        break
    except NoConnectException:
        time.sleep(0.2)
try:
    checker = context.ServiceManager.createInstance("org.openoffice.lingu.LanguageToolGrammarChecker")
    for error in checker.doProofreading("1", text, Locale("en", "US", ""), 0, len(text), ()).aErrors:
        print(error.nErrorStart, error.nErrorLength, *error.aSuggestions)
finally:
    context.ServiceManager.createInstance("com.sun.star.frame.Desktop").terminate()
    office.wait()
