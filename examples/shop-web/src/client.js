export function createClient(send, user) {
  let token;

  async function signIn() {
    token = (await send({ path: "/sign-in", user })).body;
  }

  async function get(path) {
    if (!token) await signIn();
    const response = await send({ path, token });
    if (response.status !== 200) throw new Error(`${path} answered ${response.status}`);
    return response.body;
  }

  return { orders: () => get("/orders") };
}
