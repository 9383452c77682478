; build/make.py compiles this, and defines Version, Frozen and perhaps Signed.
#if Ver < EncodeVer(6, 4, 0)
  #error Inno Setup 6.4 or later is needed.
#endif
#define Name "POS Catchup"
; Windows knows an upgrade by this, so it must never change.
#define Id "POSCatchup"

[Setup]
AppId={#Id}
AppName={#Name}
AppVersion={#Version}
VersionInfoVersion={#Version}
PrivilegesRequired=lowest
; The folder that {autopf} means for one user. Wine cannot expand that name.
DefaultDirName={localappdata}\Programs\{#Name}
DisableDirPage=yes
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
; Qt 6 needs Windows 10 1809.
MinVersion=10.0.17763
; For anything that StopCopies has missed.
CloseApplications=force
RestartApplications=no
SetupMutex={#Id}Setup
SetupLogging=yes
WizardStyle=modern
SetupIconFile=resources\app.ico
UninstallDisplayIcon={app}\POSCatchup.exe
UninstallDisplayName={#Name}
OutputDir=dist
OutputBaseFilename=POSCatchup-Setup-{#Version}
Compression=lzma2/max
SolidCompression=yes
#ifdef Signed
SignTool=signer
#endif

[InstallDelete]
; A library left by the old version could be loaded in place of the new one.
Type: filesandordirs; Name: "{app}\_internal"; Check: FileExists(ExpandConstant('{app}\pos-catchup.exe'))

[Files]
Source: "{#Frozen}\*.exe"; DestDir: "{app}"; Flags: ignoreversion {#Defined(Signed) ? "sign" : ""}
Source: "{#Frozen}\*"; Excludes: "\*.exe"; DestDir: "{app}"; Flags: ignoreversion recursesubdirs

[Icons]
Name: "{userprograms}\{#Name}"; Filename: "{app}\POSCatchup.exe"
Name: "{userprograms}\{#Name} commands"; Filename: "{cmd}"; Parameters: "/k pos-catchup --help"; WorkingDir: "{app}"

[Run]
Filename: "{app}\POSCatchup.exe"; Description: "Start {#Name}"; Flags: postinstall nowait skipifsilent; Check: MayStart

[Code]
function HasSwitch(Name: String): Boolean;
var
  I: Integer;
begin
  Result := False;
  for I := 1 to ParamCount do
    if CompareText(ParamStr(I), Name) = 0 then Result := True;
end;

procedure Complain(Text: String);
begin
  SuppressibleMsgBox(Text, mbCriticalError, MB_OK, IDOK);
end;

#include "build\installer\copies.iss"
#include "build\installer\home.iss"

const
  UninstallKey = 'Software\Microsoft\Windows\CurrentVersion\Uninstall\{#Id}_is1';
  ConfigNotUsed = 10;

var
  Upgrading: Boolean;
  ExitCode: Integer;

function MayStart: Boolean;
begin
  Result := not HasSwitch('/NOSTART');
end;

function InitializeSetup: Boolean;
begin
  Upgrading := RegKeyExists(HKCU, UninstallKey);
  Result := ReadGivenConfig;
end;

function PrepareToInstall(var NeedsRestart: Boolean): String;
begin
  Result := StopCopies;
end;

procedure CurStepChanged(Step: TSetupStep);
begin
  if Step <> ssPostInstall then Exit;
  { After the first time, this is the user's choice, made in the app's settings. }
  if not Upgrading then StartAtLogin;
  if not PlaceGivenConfig then ExitCode := ConfigNotUsed;
  if MayStart then StartCopies(WizardSilent);
end;

function GetCustomSetupExitCode: Integer;
begin
  Result := ExitCode;
end;

function WantsDataRemoved: Boolean;
begin
  Result := HasSwitch('/REMOVEDATA');
  if not Result and not UninstallSilent then
    Result := SuppressibleMsgBox(
      'Also remove this store''s settings, keys and record of what was sent?' + #13#10#13#10 +
      'Choose No if {#Name} may be installed again. The store''s own data is never removed.',
      mbConfirmation, MB_YESNO or MB_DEFBUTTON2, IDNO) = IDYES;
end;

procedure CurUninstallStepChanged(Step: TUninstallStep);
var
  Trouble: String;
begin
  if Step <> usUninstall then Exit;
  Trouble := StopCopies;
  if Trouble <> '' then begin
    Complain(Trouble);
    Abort;
  end;
  RemoveLoginEntries;
  if WantsDataRemoved then RemoveData;
end;
