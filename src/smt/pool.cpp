#include "smt/pool.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <system_error>

#include "support/descriptor.hpp"
#include "support/errors.hpp"
#include "support/memory.hpp"
#include "support/process.hpp"

namespace pagoda::smt {
namespace {

constexpr size_t kMostRememberedBytes = size_t{32} << 20;

bool receive_bytes(int socket, void* bytes, size_t count, const Deadline& deadline) {
  constexpr int kPollMilliseconds = 10;
  for (size_t done = 0; done < count;) {
    pollfd readable{socket, POLLIN, 0};
    if (deadline.ended_the_run()) deadline.enforce();
    if (::poll(&readable, 1, kPollMilliseconds) <= 0) continue;
    const ssize_t got = ::recv(socket, static_cast<char*>(bytes) + done, count - done, 0);
    if (got <= 0) return false;
    done += static_cast<size_t>(got);
  }
  return true;
}

bool send_bytes(int socket, const void* bytes, size_t count) {
  for (size_t done = 0; done < count;) {
    const ssize_t sent = ::send(socket, static_cast<const char*>(bytes) + done, count - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) done += static_cast<size_t>(sent);
  }
  return true;
}

struct Worker {
  explicit Worker(const std::string& program) {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw std::system_error(errno, std::generic_category());
    socket.emplace(ends[0]);
    const Descriptor its_end(ends[1]);
    const Descriptor nowhere(::open("/dev/null", O_WRONLY | O_CLOEXEC));
    process.emplace([&] { return ::execl(program.c_str(), worker_name, nullptr); }, ends[1],
                    nowhere.number());
  }

  std::optional<Descriptor> socket;
  std::optional<Child> process;
};

class Pool {
 public:
  static Pool& shared() {
    static Pool pool;
    return pool;
  }

  void set_program(const std::string& path) {
    const std::lock_guard lock(mutex_);
    program_ = path;
  }

  Reply play(const Turn& turn, const std::string& script, const Deadline& deadline) {
    Key key{turn.engine, turn.seed, script};
    if (std::optional<Reply> known = recall(key, turn.work)) return *known;
    std::unique_ptr<Worker> worker = idle_worker();
    const int socket = worker->socket->number();
    Header header{turn};
    Reply reply{Reply::Status::out_of_work, turn.work};
    if (send(socket, header, script) && receive(socket, header, reply.text, deadline)) {
      reply.status = header.status;
      reply.cost = header.cost;
    } else if (const ProcessResult end = worker->process->stop(); end.end == ProcessResult::End::timed_out) {
      worker.reset();
    } else {
      return {Reply::Status::error, 0, "the solver " + end.describe_end()};
    }
    if (reply.status == Reply::Status::error) return reply;  // and Z3 is not trusted to have recovered
    const std::lock_guard lock(mutex_);
    if (worker) idle_.push_back(std::move(worker));
    remember(std::move(key), reply);
    return reply;
  }

 private:
  // The whole script is the key: the check of a proof rests on these replies too.
  using Key = std::tuple<Turn::Engine, uint32_t, std::string>;

  // Just what a worker would reply, so that nobody can tell which turns were played before.
  std::optional<Reply> recall(const Key& key, Work work) {
    const std::lock_guard lock(mutex_);
    const auto known = replies_.find(key);
    if (known == replies_.end()) return std::nullopt;
    if (work <= known->second.cost) return Reply{Reply::Status::out_of_work, work};
    return known->second.status == Reply::Status::out_of_work ? std::nullopt : std::optional(known->second);
  }

  void remember(Key key, const Reply& reply) {
    const size_t bytes = std::get<2>(key).size() + reply.text.size();
    remembered_bytes_ += bytes;
    if (remembered_bytes_ > std::min(kMostRememberedBytes, memory_limit() / 16)) {
      replies_.clear();
      remembered_bytes_ = bytes;
    }
    replies_[std::move(key)] = reply;
  }

  std::unique_ptr<Worker> idle_worker() {
    const std::lock_guard lock(mutex_);
    std::erase_if(idle_, [](const auto& worker) { return worker->process->has_ended(); });
    if (idle_.empty()) return std::make_unique<Worker>(program_);
    std::unique_ptr<Worker> worker = std::move(idle_.back());
    idle_.pop_back();
    return worker;
  }

  std::mutex mutex_;
  std::string program_ = "/proc/self/exe";
  std::vector<std::unique_ptr<Worker>> idle_;
  std::map<Key, Reply> replies_;
  size_t remembered_bytes_ = 0;
};

}  // namespace

bool send(int socket, Header header, const std::string& text) {
  header.bytes = text.size();
  return send_bytes(socket, &header, sizeof header) && send_bytes(socket, text.data(), text.size());
}

bool receive(int socket, Header& header, std::string& text, const Deadline& deadline) {
  if (!receive_bytes(socket, &header, sizeof header, deadline)) return false;
  text.resize(header.bytes);
  return receive_bytes(socket, text.data(), text.size(), deadline);
}

Reply play(const Turn& turn, const std::string& script, const Deadline& deadline) try {
  // Such a program would run its `main` as a worker, and so start workers without end.
  if (std::string_view(program_invocation_name) == worker_name)
    throw InternalError("the program is linked without the worker module");
  return Pool::shared().play(turn, script, deadline);
} catch (const std::system_error& error) {
  return {Reply::Status::error, 0, std::string("the solver could not be started: ") + error.what()};
}

void set_worker_program(const std::string& path) { Pool::shared().set_program(path); }

}  // namespace pagoda::smt
