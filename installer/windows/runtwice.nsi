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
!include Sections.nsh
!include WinVer.nsh
!include x64.nsh

!define REGISTERED "Software\Microsoft\Windows\CurrentVersion\Uninstall\RunTwice"
!define AT_LOGIN "Software\Microsoft\Windows\CurrentVersion\Run"
!define KIOSK_CHOICE "$APPDATA\runtwice-kiosk.txt" ; for all users, that is in ProgramData
!define BAD_OPTION 2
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
!define MUI_COMPONENTSPAGE_NODESC
!insertmacro MUI_PAGE_COMPONENTS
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
Var Kiosk
Var KioskBefore ; what the choice was, or nothing if /KIOSK makes it afresh

Section "-Remove the earlier version"
    !insertmacro RefuseIfRunning $INSTDIR
    ${If} $Earlier != ""
    ${AndIf} ${FileExists} "$Earlier\uninstall.exe"
        !insertmacro RefuseIfRunning $Earlier
        ExecWait '"$Earlier\uninstall.exe" /S _?=$Earlier'
        Delete "$Earlier\uninstall.exe"
        RMDir $Earlier
    ${EndIf}
SectionEnd

Section "RunTwice"
    SectionIn RO
    SetOutPath $INSTDIR
    File /r "${FOLDER}\*"
    WriteUninstaller "$INSTDIR\uninstall.exe"

    CreateShortcut /NoWorkingDir "$SMPROGRAMS\RunTwice.lnk" "$INSTDIR\runtwice-window.exe"
    CreateShortcut /NoWorkingDir "$SMPROGRAMS\RunTwice podium.lnk" "$INSTDIR\runtwice-window.exe" podium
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

!macro StartAtLogin kind
    WriteRegStr HKLM "${AT_LOGIN}" RunTwice '"$INSTDIR\runtwice-window.exe" --at-login'
    WriteRegStr HKLM "${REGISTERED}" Kiosk ${kind}
!macroend

Section /o "Start with the computer, as a table" TableKiosk
    !insertmacro StartAtLogin table
SectionEnd

Section /o "Start with the computer, as the podium" PodiumKiosk
    !insertmacro StartAtLogin podium
SectionEnd

; `runtwice --at-login` reads this file. Writing it outweighs a user's earlier choice, so a plain upgrade must not.
Section "-Keep the choice of kiosk"
    ReadRegStr $Kiosk HKLM "${REGISTERED}" Kiosk
    ${IfThen} $Kiosk == "" ${|} StrCpy $Kiosk off ${|}
    ${If} $Kiosk != off
    ${AndIfNot} ${FileExists} "${KIOSK_CHOICE}"
        StrCpy $KioskBefore ""
    ${EndIf}
    ${If} $Kiosk != $KioskBefore
        FileOpen $0 "${KIOSK_CHOICE}" w
        FileWrite $0 $Kiosk
        FileClose $0
    ${EndIf}
SectionEnd

Function .onInit
    ${IfNot} ${AtLeastWin10}
    ${OrIfNot} ${AtLeastBuild} 17763 ; version 1809, the oldest that Qt 6 runs on
    ${OrIfNot} ${RunningX64}
        !insertmacro Refuse ${UNSUPPORTED_WINDOWS} "RunTwice needs 64-bit Windows 10, version 1809, or newer."
    ${EndIf}
    SetRegView 64
    SetShellVarContext all
    ReadRegStr $Earlier HKLM "${REGISTERED}" InstallLocation
    ${If} $INSTDIR == "" ; no /D was given
        StrCpy $INSTDIR "$PROGRAMFILES64\RunTwice"
        ${IfThen} $Earlier != "" ${|} StrCpy $INSTDIR $Earlier ${|}
    ${EndIf}

    ; /KIOSK is table, podium or off. Without it, an upgrade keeps what was set up before.
    ReadRegStr $Kiosk HKLM "${REGISTERED}" Kiosk
    StrCpy $KioskBefore $Kiosk
    ${IfThen} $Kiosk == "" ${|} StrCpy $KioskBefore off ${|}
    ${GetParameters} $0
    ClearErrors
    ${GetOptions} $0 "/KIOSK=" $1
    ${IfNot} ${Errors}
        StrCpy $Kiosk $1
        StrCpy $KioskBefore ""
    ${EndIf}
    ${If} $Kiosk == table
        !insertmacro SelectSection ${TableKiosk}
    ${ElseIf} $Kiosk == podium
        !insertmacro SelectSection ${PodiumKiosk}
    ${ElseIf} $Kiosk != off
    ${AndIf} $Kiosk != ""
        !insertmacro Refuse ${BAD_OPTION} "/KIOSK must be table, podium or off."
    ${EndIf}
FunctionEnd

; A computer is one kind of kiosk at most.
Function .onSelChange
    ${If} $0 == ${TableKiosk}
        !insertmacro UnselectSection ${PodiumKiosk}
    ${ElseIf} $0 == ${PodiumKiosk}
        !insertmacro UnselectSection ${TableKiosk}
    ${EndIf}
FunctionEnd

Section Uninstall
    SetRegView 64
    SetShellVarContext all
    !insertmacro RefuseIfRunning $INSTDIR
    !include "${REMOVALS}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir $INSTDIR ; only if it is empty
    Delete "$SMPROGRAMS\RunTwice.lnk"
    Delete "$SMPROGRAMS\RunTwice podium.lnk"
    Delete "$SMPROGRAMS\RunTwice commands.lnk"
    DeleteRegValue HKLM "${AT_LOGIN}" RunTwice
    DeleteRegKey HKLM "${REGISTERED}"
SectionEnd
