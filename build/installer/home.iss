{ The store's home folder: settings that /CONFIG puts there, and clearing it at uninstall. }

const
  MaxConfigBytes = 1048576;

var
  ConfigGiven: Boolean;
  GivenConfig: AnsiString;

function MoveFileEx(Source, Target: String; Flags: DWORD): BOOL;
  external 'MoveFileExW@kernel32.dll stdcall';

function DefaultHome: String;
begin
  Result := ExpandConstant('{localappdata}\POSCatchup');
end;

function HomeOption(Folder: String): String;
begin
  Result := '--home "' + Folder + '" ';
end;

{ Before anything is changed. A bare or empty /CONFIG is a script's mistake, and fails too. }
function ReadGivenConfig: Boolean;
var
  Path: String;
  Size: Integer;
begin
  Path := ExpandConstant('{param:CONFIG}');
  ConfigGiven := (Path <> '') or HasSwitch('/CONFIG') or HasSwitch('/CONFIG=');
  Result := True;
  if not ConfigGiven then Exit;
  Path := ExpandFileName(Path);
  Result := FileExists(Path) and FileSize(Path, Size);
  if Result then Result := (Size <= MaxConfigBytes) and LoadStringFromFile(Path, GivenConfig);
  if not Result then
    Complain('/CONFIG names "' + Path + '", which is missing, unreadable or over 1 MB.' + #13#10 +
      'Nothing was installed.');
end;

{ What the installed app finds wrong with the given settings. `status` makes no connection. }
function ConfigTrouble: String;
var
  Trial: String;
  Code: Integer;
  Output: TExecOutput;
begin
  Result := 'They could not be checked.';
  Trial := ExpandConstant('{tmp}\home');
  if CreateDir(Trial) and SaveStringToFile(Trial + '\config.toml', GivenConfig, False) then
    if ExecAndCaptureOutput(ConsoleProgram, HomeOption(Trial) + 'status', '', SW_HIDE,
      ewWaitUntilTerminated, Code, Output) then
      { 1 speaks of open work, and not of the settings. }
      if (Code = 0) or (Code = 1) then Result := ''
      else if GetArrayLength(Output.StdErr) > 0 then Result := StringJoin(#13#10, Output.StdErr);
end;

{ Earlier settings that differ are kept beside the new ones. }
function WriteConfig(Folder: String): Boolean;
var
  Config, Draft, Backup: String;
  Earlier: AnsiString;
begin
  Config := Folder + '\config.toml';
  Draft := Folder + '\config.new';
  Result := True;
  if FileExists(Config) then begin
    if LoadStringFromFile(Config, Earlier) and (Earlier = GivenConfig) then Exit;
    Backup := Folder + '\config.before-' + GetDateTimeString('yyyymmdd-hhnnss', #0, #0) + '.toml';
    Log('Keeping the earlier settings as ' + Backup);
    Result := CopyFile(Config, Backup, True);
  end;
  Result := Result and ForceDirectories(Folder) and SaveStringToFile(Draft, GivenConfig, False);
  { 1 is MOVEFILE_REPLACE_EXISTING. }
  if Result then Result := MoveFileEx(Draft, Config, 1);
end;

function PlaceGivenConfig: Boolean;
var
  Folder, Trouble: String;
begin
  Result := True;
  if not ConfigGiven then Exit;
  Folder := GetEnv('POS_CATCHUP_HOME');
  if Folder = '' then Folder := DefaultHome;
  Trouble := ConfigTrouble;
  if Trouble = '' then
    if not WriteConfig(Folder) then Trouble := 'They could not be saved in ' + Folder + '.';
  Result := Trouble = '';
  if not Result then
    Complain('{#Name} is installed, but the settings in /CONFIG were not used. ' +
      'Any earlier settings are unchanged.' + #13#10#13#10 + Trouble);
end;

procedure RemoveKey(Key: String);
var
  Code: Integer;
begin
  if not Exec(ConsoleProgram, HomeOption(DefaultHome) + 'set-key ' + Key + ' --remove', '', SW_HIDE,
    ewWaitUntilTerminated, Code) or (Code <> 0) then
    Complain('The ' + Key + ' key could not be removed. Remove it in Credential Manager.');
end;

{ By name, since relative paths invite keeping the store's own exports in the home. }
procedure RemoveData;
var
  Patterns: TArrayOfString;
  I: Integer;
begin
  RemoveKey('api');
  RemoveKey('ably');
  RemoveKey('odbc');
  RemoveKey('monitor');
  Patterns := ['config.toml', 'config.*.toml', 'config.new', 'journal-*.sqlite3*', 'engine.lock',
    'engine.address', 'window.lock', 'window.address'];
  for I := 0 to GetArrayLength(Patterns) - 1 do
    DelTree(DefaultHome + '\' + Patterns[I], False, True, False);
  DelTree(DefaultHome + '\logs', True, True, True);
  DelTree(DefaultHome + '\cache', True, True, True);
  RemoveDir(DefaultHome);
end;
