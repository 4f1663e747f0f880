#include "support/server.h"

#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/support.h"

static void answer(int connection, const Route *route, FILE *log)
{
    FILE *input = fdopen(dup(connection), "r"), *output = fdopen(connection, "w");
    char line[4096], method[8] = "", path[1024] = "";
    while (fgets(line, sizeof line, input) && line[0] != '\r') {
        if (!*path)
            sscanf(line, "%7s %1023s", method, path);
        fputs(line, log);
    }
    fflush(log);
    while (route->path && strcmp(route->path, path) != 0)
        route++;
    const Route absent = {.body = "no such page", .status = 404};
    route = route->path ? route : &absent;
    size_t size_bytes = route->size_bytes ? route->size_bytes : strlen(route->body);
    fprintf(output, "HTTP/1.1 %d Answer\r\nConnection: close\r\nContent-Length: %zu\r\n%s\r\n",
            route->status ? route->status : 200, size_bytes, route->headers ? route->headers : "");
    if (strcmp(method, "HEAD") != 0)
        fwrite(route->body, 1, size_bytes - route->n_withheld, output);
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
        for (int connection; (connection = accept(listener, NULL, NULL)) >= 0;)
            answer(connection, routes, log);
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
