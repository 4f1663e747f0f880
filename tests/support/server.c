#include "support/server.h"

#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/support.h"

static void answer(int connection, Route *route, FILE *log)
{
    FILE *input = fdopen(dup(connection), "r"), *output = fdopen(connection, "w");
    char line[4096], method[8] = "", path[1024] = "";
    size_t first_byte = 0;
    while (fgets(line, sizeof line, input) && line[0] != '\r') {
        if (!*path)
            sscanf(line, "%7s %1023s", method, path);
        sscanf(line, "Range: bytes=%zu-", &first_byte);
        fputs(line, log);
    }
    fflush(log);
    while (route->path && (strcmp(route->path, path) != 0 || route->n_uses < 0))
        route++;
    if (route->n_uses && !--route->n_uses)
        route->n_uses = -1;
    Route absent = {.body = "no such page", .status = 404};
    route = route->path ? route : &absent;
    size_t size_bytes = route->size_bytes ? route->size_bytes : strlen(route->body);
    first_byte = route->serves_ranges ? first_byte : 0;
    fprintf(output, "HTTP/1.1 %d Answer\r\nConnection: close\r\nContent-Length: %zu\r\n%s",
            route->status ? route->status
            : first_byte  ? 206
                          : 200,
            size_bytes - first_byte, route->headers ? route->headers : "");
    if (first_byte)
        fprintf(output, "Content-Range: bytes %zu-%zu/%zu\r\n", first_byte, size_bytes - 1, size_bytes);
    fputs("\r\n", output);
    if (strcmp(method, "HEAD") != 0)
        fwrite(route->body + first_byte, 1, size_bytes - first_byte - route->n_withheld, output);
    fclose(output);
    fclose(input);
}

Server start_server(const Route *routes)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    assert_true(bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 4) == 0 &&
                getsockname(listener, (struct sockaddr *)&address, &size) == 0);
    int port = ntohs(address.sin_port);
    Server server = {.address = format("http://127.0.0.1:%d", port),
                     .log = scratch_file(format("requests-%d", port), "")};
    fflush(NULL);
    assert_true((server.process = fork()) >= 0);
    if (server.process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); // a failed test does not stop its server
        signal(SIGPIPE, SIG_IGN);
        FILE *log = fopen(server.log, "w");
        Route own[32] = {0};
        for (size_t i = 0; routes[i].path && i + 1 < GEC_COUNT(own); i++)
            own[i] = routes[i];
        for (int connection; (connection = accept(listener, NULL, NULL)) >= 0;)
            answer(connection, own, log);
        _exit(1);
    }
    close(listener);
    return server;
}

const char *stop_server(Server server)
{
    kill(server.process, SIGKILL);
    waitpid(server.process, NULL, 0);
    return read_file(server.log);
}
