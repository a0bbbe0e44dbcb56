// The checker compiles answers with the rustc that built it, which after a cross build is a Linux program. Wine can
// start one, but gives Windows neither its output nor its status. Windows finds this rustc.exe beside it first.
#include <stdlib.h>
#include <string.h>
#include <windows.h>

typedef char *(*UnixName)(const WCHAR *path);
typedef LONG (*Spawn)(char **argv, int wait);

static char *utf8(const WCHAR *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *bytes = malloc(size);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, size, NULL, NULL);
    return bytes;
}

int main(void) {
    UnixName unix_name = (UnixName)GetProcAddress(GetModuleHandleA("kernel32"), "wine_get_unix_file_name");
    Spawn spawn = (Spawn)GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp");
    WCHAR self[MAX_PATH];
    GetModuleFileNameW(NULL, self, MAX_PATH);
    int count;
    WCHAR **words = CommandLineToArgvW(GetCommandLineW(), &count);

    char *shell[] = {"/bin/sh", "-c", "cd \"$1\" && shift && exec \"${0%.exe}\" \"$@\" 2>rustc.log", unix_name(self), unix_name(L".")};
    char **argv = memcpy(calloc(count + 5, sizeof(char *)), shell, sizeof shell);
    for (int i = 1; i < count; i++) argv[4 + i] = utf8(words[i]);
    LONG status = spawn(argv, TRUE);

    HANDLE log = CreateFileA("rustc.log", GENERIC_READ, 0, NULL, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE, NULL);
    char buffer[4096];
    for (DWORD size; ReadFile(log, buffer, sizeof buffer, &size, NULL) && size > 0;)
        WriteFile(GetStdHandle(STD_ERROR_HANDLE), buffer, size, &size, NULL);
    return status;
}
