{ Stopping and starting the installed programs, and their start-at-login entries. }

const
  RunKey = 'Software\Microsoft\Windows\CurrentVersion\Run';
  { Where Task Manager notes that an entry is switched off. }
  ApprovedKey = 'Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run';
  PROCESS_TERMINATE = $0001;
  PROCESS_QUERY_LIMITED_INFORMATION = $1000;
  QuitSeconds = 20;
  EndSeconds = 10;

type
  TProcessIds = array[0..8191] of DWORD;

function EnumProcesses(var Ids: TProcessIds; Size: DWORD; var Used: DWORD): BOOL;
  external 'K32EnumProcesses@kernel32.dll stdcall';
function OpenProcess(Access: DWORD; Inherit: BOOL; Id: DWORD): THandle;
  external 'OpenProcess@kernel32.dll stdcall';
function QueryImageName(Process: THandle; Flags: DWORD; Name: String; var Size: DWORD): BOOL;
  external 'QueryFullProcessImageNameW@kernel32.dll stdcall';
function TerminateProcess(Process: THandle; Code: DWORD): BOOL;
  external 'TerminateProcess@kernel32.dll stdcall';
function CloseHandle(Handle: THandle): BOOL;
  external 'CloseHandle@kernel32.dll stdcall';

function TrayProgram: String;
begin
  Result := ExpandConstant('{app}\POSCatchup.exe');
end;

function ConsoleProgram: String;
begin
  Result := ExpandConstant('{app}\pos-catchup.exe');
end;

{ By path, so that another user's copy, which has its own folder, is left alone. }
function IsCopy(Process: THandle): Boolean;
var
  Path: String;
  Size: DWORD;
begin
  Size := 1024;
  SetLength(Path, Size);
  Result := False;
  if QueryImageName(Process, 0, Path, Size) then begin
    Path := Copy(Path, 1, Size);
    Result := SameText(Path, TrayProgram) or SameText(Path, ConsoleProgram);
  end;
end;

function CopiesRunning(EndThem: Boolean): Boolean;
var
  Ids: TProcessIds;
  Used: DWORD;
  Process: THandle;
  I, Count: Integer;
begin
  Result := False;
  if not EnumProcesses(Ids, 4 * 8192, Used) then Exit;
  Count := Used div 4;
  for I := 0 to Count - 1 do begin
    Process := OpenProcess(PROCESS_TERMINATE or PROCESS_QUERY_LIMITED_INFORMATION, False, Ids[I]);
    if Process <> 0 then begin
      if IsCopy(Process) then begin
        Result := True;
        if EndThem then begin
          Log(Format('Ending process %d, which did not quit.', [Ids[I]]));
          TerminateProcess(Process, 1);
        end;
      end;
      CloseHandle(Process);
    end;
  end;
end;

function GoneWithin(Seconds: Integer; EndThem: Boolean): Boolean;
var
  I: Integer;
begin
  Result := True;
  for I := 1 to Seconds * 2 do begin
    if not CopiesRunning(EndThem) then Exit;
    Sleep(500);
  end;
  Result := False;
end;

{ The app names a further home's entry with a space and eight characters. }
function IsOtherHome(Entry: String): Boolean;
begin
  Result := WildcardMatch(Entry, '{#Name} ????????');
end;

{ Runs a program once for each further home that starts at login, with that home's arguments. }
procedure RunForOtherHomes(Path, Command: String; Show: Integer);
var
  Entries: TArrayOfString;
  Start, Line: String;
  I, Code: Integer;
begin
  Start := '"' + TrayProgram + '"';
  if RegGetValueNames(HKCU, RunKey, Entries) then
    for I := 0 to GetArrayLength(Entries) - 1 do
      if IsOtherHome(Entries[I]) and RegQueryStringValue(HKCU, RunKey, Entries[I], Line) then
        if SameText(Copy(Line, 1, Length(Start)), Start) then begin
          Delete(Line, 1, Length(Start));
          Exec(Path, Line + ' ' + Command, '', Show, ewNoWait, Code);
        end;
end;

{ Returns what went wrong. Ending a copy by force loses nothing: its journal outlives a crash. }
function StopCopies: String;
var
  Code: Integer;
begin
  Result := '';
  if not CopiesRunning(False) then Exit;
  Exec(ConsoleProgram, 'quit', '', SW_HIDE, ewNoWait, Code);
  RunForOtherHomes(ConsoleProgram, 'quit', SW_HIDE);
  if GoneWithin(QuitSeconds, False) then Exit;
  if not GoneWithin(EndSeconds, True) then
    Result := '{#Name} is running, and cannot be ended. Restart this PC and try again.';
end;

procedure StartCopies(DefaultHomeToo: Boolean);
var
  Code: Integer;
begin
  if DefaultHomeToo then Exec(TrayProgram, '--background', '', SW_SHOWNORMAL, ewNoWait, Code);
  RunForOtherHomes(TrayProgram, '', SW_SHOWNORMAL);
end;

procedure StartAtLogin;
begin
  if not RegWriteStringValue(HKCU, RunKey, '{#Name}', '"' + TrayProgram + '" --background') then
    Complain('{#Name} could not be set to start at login. Ask whoever looks after this PC.');
end;

procedure RemoveEntriesFrom(Key: String);
var
  Entries: TArrayOfString;
  I: Integer;
begin
  if RegGetValueNames(HKCU, Key, Entries) then
    for I := 0 to GetArrayLength(Entries) - 1 do
      if (Entries[I] = '{#Name}') or IsOtherHome(Entries[I]) then
        RegDeleteValue(HKCU, Key, Entries[I]);
end;

procedure RemoveLoginEntries;
begin
  RemoveEntriesFrom(RunKey);
  RemoveEntriesFrom(ApprovedKey);
end;
