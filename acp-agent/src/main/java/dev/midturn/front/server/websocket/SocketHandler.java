package dev.midturn.front.server.websocket;

/** What happens on one socket. */
interface SocketHandler {
  void receive(String message);

  void ended(int status);
}
