; The Windows installer. The build defines VERSION, FOLDER, REMOVALS, ICON and SETUP.
; Nothing here names a user's folders or removes by wildcard, so no upgrade or uninstall can reach a ledger.

!ifdef TARGET
    Target ${TARGET}
!else
    Unicode true
!endif

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define REGISTERED "Software\Microsoft\Windows\CurrentVersion\Uninstall\RunTwice"
!define STILL_RUNNING 5
!define UNSUPPORTED_WINDOWS 6

Name "RunTwice"
OutFile "${SETUP}"
RequestExecutionLevel admin
ManifestDPIAware true
SetCompressor /SOLID lzma
BrandingText "RunTwice ${VERSION}"

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "RunTwice"
VIAddVersionKey FileDescription "RunTwice installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "See the licences folder"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "RunTwice will be removed from this folder. Ledgers, backups and logs are kept."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Refuse status words
    MessageBox MB_OK|MB_ICONSTOP "${words}" /SD IDOK
    SetErrorLevel ${status}
    Quit
!macroend

; Windows lets nobody write to a program that is running.
!macro RefuseIfLocked program
    ${If} ${FileExists} "${program}"
        ClearErrors
        FileOpen $1 "${program}" a
        ${If} ${Errors}
            !insertmacro Refuse ${STILL_RUNNING} "RunTwice is open. Finish the hand, close it, then try again."
        ${EndIf}
        FileClose $1
    ${EndIf}
!macroend

!macro RefuseIfRunning folder
    !insertmacro RefuseIfLocked "${folder}\runtwice.exe"
    !insertmacro RefuseIfLocked "${folder}\runtwice-window.exe"
!macroend

Var Earlier ; the folder of the version that is installed, if any

Function .onInit
    ${IfNot} ${AtLeastWin10}
    ${OrIfNot} ${RunningX64}
        !insertmacro Refuse ${UNSUPPORTED_WINDOWS} "RunTwice needs 64-bit Windows 10 or newer."
    ${EndIf}
    SetRegView 64
    SetShellVarContext all
    ReadRegStr $Earlier HKLM "${REGISTERED}" InstallLocation
    ${If} $INSTDIR == "" ; no /D was given
        StrCpy $INSTDIR "$PROGRAMFILES64\RunTwice"
        ${IfThen} $Earlier != "" ${|} StrCpy $INSTDIR $Earlier ${|}
    ${EndIf}
FunctionEnd

Section "Remove the earlier version"
    !insertmacro RefuseIfRunning $INSTDIR
    ${If} $Earlier != ""
    ${AndIf} ${FileExists} "$Earlier\uninstall.exe"
        !insertmacro RefuseIfRunning $Earlier
        ExecWait '"$Earlier\uninstall.exe" /S _?=$Earlier'
        Delete "$Earlier\uninstall.exe"
        RMDir $Earlier
    ${EndIf}
SectionEnd

Section "Install"
    SetOutPath $INSTDIR
    File /r "${FOLDER}\*"
    WriteUninstaller "$INSTDIR\uninstall.exe"

    CreateShortcut /NoWorkingDir "$SMPROGRAMS\RunTwice.lnk" "$INSTDIR\runtwice-window.exe"
    CreateShortcut /NoWorkingDir "$SMPROGRAMS\RunTwice commands.lnk" "$SYSDIR\cmd.exe" \
        '/k set "PATH=$INSTDIR;%PATH%" & cd /d "%USERPROFILE%" & runtwice --help' "$INSTDIR\runtwice.exe"

    WriteRegStr HKLM "${REGISTERED}" DisplayName "RunTwice"
    WriteRegStr HKLM "${REGISTERED}" DisplayVersion "${VERSION}"
    WriteRegStr HKLM "${REGISTERED}" DisplayIcon "$INSTDIR\runtwice-window.exe"
    WriteRegStr HKLM "${REGISTERED}" InstallLocation $INSTDIR
    WriteRegStr HKLM "${REGISTERED}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKLM "${REGISTERED}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKLM "${REGISTERED}" NoModify 1
    WriteRegDWORD HKLM "${REGISTERED}" NoRepair 1
    ${GetSize} $INSTDIR "/S=0K" $0 $1 $2
    WriteRegDWORD HKLM "${REGISTERED}" EstimatedSize $0
SectionEnd

Section Uninstall
    SetRegView 64
    SetShellVarContext all
    !insertmacro RefuseIfRunning $INSTDIR
    !include "${REMOVALS}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir $INSTDIR ; only if it is empty
    Delete "$SMPROGRAMS\RunTwice.lnk"
    Delete "$SMPROGRAMS\RunTwice commands.lnk"
    DeleteRegKey HKLM "${REGISTERED}"
SectionEnd
